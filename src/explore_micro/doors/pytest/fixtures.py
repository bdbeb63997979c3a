"""The fixture that fails a test which changes a live store.

pytest imports this module in every project, so the engine loads only once a store is watched.
"""

from collections.abc import Callable, Iterator
from contextlib import chdir
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from explore_micro.records.errors import InputError

if TYPE_CHECKING:
    from explore_micro.audits.queue.fingerprint import Fingerprint, Fingerprints

__all__ = ["live_store_guard"]

_CONFIGURED = pytest.StashKey[list[Path]]()
_FINGERPRINTS: "pytest.StashKey[Fingerprints]" = pytest.StashKey()


@pytest.fixture(autouse=True)
def live_store_guard(pytestconfig: pytest.Config) -> Iterator[Callable[[str | PathLike[str]], None]]:
    """Fails the test if it changes one of `live-stores`, or a store that it names by calling this."""
    before: dict[Path, Fingerprint] = {}

    def watch(store: str | PathLike[str]) -> None:
        path = Path(store).resolve()
        before.setdefault(path, _fingerprint(pytestconfig, path))

    for configured in _configured(pytestconfig):
        watch(configured)
    yield watch
    for store, was in before.items():
        now = _fingerprint(pytestconfig, store)
        if changed := sorted({part for part, _ in was.items() ^ now.items()}):
            pytest.fail(
                f"the live store {store} changed during this test ({', '.join(changed)}); use a copy",
                pytrace=False,
            )


def _fingerprint(config: pytest.Config, store: Path) -> "Fingerprint":
    from explore_micro.audits.queue.fingerprint import Fingerprints

    try:
        return config.stash.setdefault(_FINGERPRINTS, Fingerprints()).take(store)
    except InputError as error:
        raise pytest.fail.Exception(f"cannot guard a live store: {error}", pytrace=False) from None


def _configured(config: pytest.Config) -> list[Path]:
    if _CONFIGURED not in config.stash:
        folders = dict.fromkeys((config.invocation_params.dir, config.rootpath))
        config.stash[_CONFIGURED] = [store for folder in folders for store in _named_in(folder)]
    return config.stash[_CONFIGURED]


def _named_in(folder: Path) -> list[Path]:
    project = folder / "pyproject.toml"
    if not project.is_file() or b"live-stores" not in project.read_bytes().replace(b"_", b"-"):
        return []
    from explore_micro.audits.queue.settings import audit_settings

    try:
        with chdir(folder):
            return [store.resolve() for store in audit_settings().live_stores]
    except InputError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
