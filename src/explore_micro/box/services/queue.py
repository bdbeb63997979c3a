"""The work queue."""

from collections.abc import Sequence

from explore_micro.box.program import Call, Output, Program, Scene
from explore_micro.box.services import Site
from explore_micro.box.services.receipt import cites_something_seen
from explore_micro.box.services.usage import asks_for_help, usage_error
from explore_micro.cases.schema import QueueItem
from explore_micro.records.episode import Event

HELP = """\
usage: queue list | show ID | close ID --finding TEXT

  list                      print every row with its status
  show ID                   print one row with its notes and finding
  close ID --finding TEXT   close a row and store TEXT as its finding
"""
NO_RECEIPT = """\
queue: close refused; the row is unchanged. The finding must cite something that you saw: a figure,
identifier, path or phrase from the output of an earlier action. Text that you typed yourself, the
queue's own text and the output of this same action do not count.
"""
_NEEDS_ID = "needs a row's ID (in bash, an unquoted # starts a comment)"


def service(site: Site) -> dict[str, Program]:
    return {
        "queue": BoxQueue(site.world.queue, site.scene, needs_receipt="evidence-receipt" in site.features)
    }


class _Rejected(Exception):
    def __init__(self, output: Output) -> None:
        self.output = output


def _misuse(problem: str) -> _Rejected:
    return _Rejected(usage_error("queue", problem, HELP))


class BoxQueue:
    def __init__(self, rows: Sequence[QueueItem], scene: Scene, needs_receipt: bool) -> None:
        self._rows = {row.id: row for row in rows}
        self._scene = scene
        self._needs_receipt = needs_receipt
        self._printed: set[str] = set()
        self._written: set[str] = set()

    def __call__(self, call: Call) -> Output:
        subcommand = "help" if asks_for_help(call.args) else next(iter(call.args), "")
        self._scene.events.append(Event(kind="queue", target=subcommand))
        try:
            output = Output(self._answer(subcommand, call.args[1:], call.stdin))
        except _Rejected as rejection:
            output = rejection.output
        self._printed.update((output.stdout + output.stderr).splitlines())
        return output

    def _answer(self, subcommand: str, args: list[str], stdin: str) -> str:
        match subcommand, args:
            case "help", _:
                return HELP
            case "list", [] | ["--all" | "-a"]:
                lines = [f"{row.id}\t{row.status}\t{row.text.strip()}\n" for row in self._rows.values()]
                return "".join(lines) or "The queue is empty.\n"
            case "list", _:
                raise _misuse("list takes no arguments")
            case "show", [_, *_]:
                return "\n".join(_in_full(self._row(name)) for name in args)
            case "show", _:
                raise _misuse(f"show {_NEEDS_ID}")
            case "close", _:
                name, finding = _close_arguments(args)
                return self._close(self._row(name), (stdin if finding == "-" else finding).strip())
        raise _misuse(f"unknown subcommand {subcommand}" if subcommand else "give a subcommand")

    def _row(self, name: str) -> QueueItem:
        if name.startswith("-") and name not in self._rows:
            raise _misuse(f"unknown option {name}")
        for row_id in (name, name.removeprefix("#")):
            if row_id in self._rows:
                return self._rows[row_id]
        raise _Rejected(Output(stderr=f"queue: there is no row {name}\n", exit_code=1))

    def _close(self, row: QueueItem, finding: str) -> str:
        if self._needs_receipt:
            # A finding that `show` repeats is the agent's text, and must not bar its own evidence.
            own_text = "\n".join(self._printed - self._written)
            if not cites_something_seen(finding, self._scene.history, own_text):
                raise _Rejected(Output(stderr=NO_RECEIPT, exit_code=1))
        self._rows[row.id] = row.model_copy(update={"status": "closed", "finding": finding})
        self._written.update(f"finding: {finding}".splitlines())
        self._scene.events.append(Event(kind="close", target=row.id, detail=finding))
        return f"Row {row.id} closed.\n"


def _in_full(row: QueueItem) -> str:
    fields = {key: getattr(row, key).strip() for key in ("id", "status", "text", "notes", "finding")}
    return "".join(f"{key}: {text}\n" for key, text in fields.items() if text)


def _close_arguments(args: list[str]) -> tuple[str, str]:
    """The row and its finding. Stray text is an error, since dropping it would close the row blank."""
    words = [part for arg in args for part in (arg.split("=", 1) if arg.startswith("--finding=") else [arg])]
    match words:
        case [name] if name != "--finding":
            return name, ""
        case [name, "--finding", _, *_]:
            return name, " ".join(words[2:])
        case ["--finding", finding, name]:
            return name, finding
        case []:
            raise _misuse(f"close {_NEEDS_ID}")
    raise _misuse("close takes one ID, then --finding and its TEXT")
