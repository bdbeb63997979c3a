PYTHON ?= python3
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: run test lint bench lock

run: .venv/installed
	$(BIN)/pytest cases/ --arm seat

# .ci/run drops this filter, which adds the slow tests and those that download agents, a model and a browser.
TESTS ?= -m "not download and not slow"
# One more than the cores, since many tests wait.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(os.cpu_count() + 1)')
# The tests start many processes, each of which would compile the source where Python writes no bytecode.
test: .venv/installed
	$(BIN)/python -m compileall -q src
	$(BIN)/pytest -q -n $(WORKERS) --dist worksteal $(TESTS)

lint: .venv/with-local
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# mypy reads the frameworks, and the packages of the `local` extra, too.
.venv/with-local: .venv/installed frameworks.lock
	$(BIN)/pip install -q --disable-pip-version-check -c requirements.lock -r frameworks.lock -e '.[local]'
	touch $@

# BENCH takes --json, or the parts to measure. Inspect gets the same SDK release as we do.
bench: .venv/installed .venv-inspect/installed
	@$(BIN)/python -m benchmarks.speed.table $(BENCH)

.venv-inspect/installed: requirements.lock
	@$(PYTHON) -m venv .venv-inspect
	@.venv-inspect/bin/pip install -q --disable-pip-version-check inspect-ai==0.3.299 \
		$$(grep -o '^anthropic==[0-9.]*' requirements.lock) >&2
	@touch $@

lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev -o requirements.lock
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		--group frameworks -c requirements.lock -o frameworks.lock

.venv/installed: pyproject.toml requirements.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed; try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check -r requirements.lock
	$(BIN)/pip install -q --disable-pip-version-check --no-deps -e .
	touch $@
