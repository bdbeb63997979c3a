"""What can be reported on, and the forms that a report takes."""

from collections.abc import Iterable
from typing import Any, Protocol

from explore_micro.report.formats.junit import Suite


class Subject(Protocol):
    def answer(self) -> str:
        """The one sentence with which every form opens."""

    def text(self) -> str:
        """For the terminal."""

    def document(self) -> Any:
        """For `--json`."""

    def page(self) -> str: ...

    def markdown(self) -> str: ...

    def suites(self) -> Iterable[Suite]: ...
