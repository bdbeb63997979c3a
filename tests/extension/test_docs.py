import re
import tomllib

import explore_micro
from tests.support import ROOT

PAGE = (ROOT / "docs/extending.md").read_text()


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_the_examples_are_the_installed_modules_letter_for_letter(site):
    modules = [path.read_text() for path in (site / "my_extension").glob("[!_]*.py")]
    assert sorted(blocks("python")) == sorted(modules)


def test_the_entry_points_shown_are_the_package_s():
    declared = tomllib.loads((ROOT / "tests/extension/package/pyproject.toml").read_text())
    for block in blocks("toml"):
        for group, entries in tomllib.loads(block)["project"]["entry-points"].items():
            assert entries.items() <= declared["project"]["entry-points"][group].items()


def test_every_exported_name_loads():
    assert all(getattr(explore_micro, name) for name in explore_micro.__all__)


def test_the_package_adds_one_of_each_kind():
    declared = tomllib.loads((ROOT / "tests/extension/package/pyproject.toml").read_text())
    groups = {group for group, entries in declared["project"]["entry-points"].items() if entries}
    five = ("seats", "providers", "services", "log_readers", "tasks")
    assert groups >= {f"explore_micro.{group}" for group in five}
