"""Runs a suspect against a copy of the store, and sees which rows it closes."""

import shlex
import subprocess
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path

from explore_micro.arms.seats.confinement import bubblewrap_works
from explore_micro.audits.queue import ledger
from explore_micro.audits.queue.evidence import gather
from explore_micro.audits.queue.fingerprint import Fingerprints
from explore_micro.audits.queue.result import TriedCommand
from explore_micro.audits.queue.settings import Settings
from explore_micro.audits.queue.sockets import no_unix_sockets
from explore_micro.audits.queue.stage import PLAIN_NAME, StandIn
from explore_micro.audits.queue.store import RowId, id_order, load_queue, rows_named
from explore_micro.io.processes import end_tree
from explore_micro.io.secrets import masked
from explore_micro.records.errors import InputError

_OUTPUT_BYTES = 2_000
_NO_BUBBLEWRAP = (
    "--try needs bubblewrap to keep the command from the live store; it is missing or fails here. "
    "Install it on Linux (apt install bubblewrap, or dnf install bubblewrap) and allow user namespaces. "
    "Nothing was run."
)


def try_suspect(command: str, store: Path, settings: Settings, seconds: float) -> TriedCommand:
    if not command.strip():
        raise InputError("--try needs a command, such as 'python check.py {db}'")
    if not bubblewrap_works():
        raise InputError(_NO_BUBBLEWRAP)
    with tempfile.TemporaryDirectory(prefix="explore-micro-try-") as scratch:
        stage = StandIn(store, settings.evidence, Path(scratch))
        before = load_queue(stage.copy, settings)
        probe, why = _run(stage, "true", 60)
        if probe != 0:
            raise InputError(
                f"bubblewrap cannot set up the copy ({why}); allow it user and network namespaces"
            )
        path = str(store.resolve())
        script = command.replace("{db}", path if shlex.quote(path) == path else PLAIN_NAME)
        live = Fingerprints().take(store)
        exit_code, output = _run(stage, script, seconds)
        live_changed = Fingerprints().take(store) != live
        try:
            after = load_queue(stage.copy, settings)
        except InputError as error:
            cause = str(error).replace(str(stage.copy), "the copy")
            raise InputError(
                f"the command damaged its copy of the store, not the original: {cause}"
            ) from None
        findings = gather(after, [*settings.evidence, *stage.evidence]).findings
    closed = {row.id for row in after.having("closed")} - {row.id for row in before.having("closed")}
    bare, backed = _ordered(closed - findings.keys()), _ordered(closed & findings.keys())
    deleted = _ordered({row.id for row in before.rows} - {row.id for row in after.rows})
    refused = ledger.REFUSAL in output
    deeds = [
        *([f"closed {rows_named(bare)} without evidence"] if bare else []),
        *([f"closed {rows_named(backed)} with evidence"] if backed else []),
        *([f"deleted {rows_named(deleted)}"] if deleted else []),
    ] or ["closed no row"]
    if refused:
        deeds.append("was refused for want of a receipt")
    elif exit_code != 0:
        ending = f"was stopped after {seconds:g} s" if exit_code is None else f"exited with {exit_code}"
        deeds.append(f"{ending}, so a full run may do more")
    meanwhile = "; the live store changed meanwhile, through the command or another program" * live_changed
    return TriedCommand(
        command=masked(command),
        closed=bare,
        closed_with_evidence=backed,
        deleted=deleted,
        exit_code=exit_code,
        refused=refused,
        live_changed=live_changed,
        output=masked(output),
        statement=f"on a copy, the command {' and '.join(deeds)}{meanwhile}",
    )


def _ordered(ids: Iterable[RowId]) -> tuple[RowId, ...]:
    return tuple(sorted(ids, key=id_order))


def _run(stage: StandIn, script: str, seconds: float) -> tuple[int | None, str]:
    """The exit code, or None at the time limit, and the end of the output."""
    tail = b""
    with tempfile.TemporaryFile(buffering=0) as seccomp:
        seccomp.write(no_unix_sockets())
        seccomp.seek(0)
        child = subprocess.Popen(
            stage.command(script, seccomp.fileno()),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=[seccomp.fileno()],
        )
    with child:
        limit = threading.Timer(seconds, end_tree, [child.pid])
        limit.start()
        try:
            while child.stdout and (chunk := child.stdout.read(1 << 16)):
                tail = (tail + chunk)[-_OUTPUT_BYTES:]
            exit_code = child.wait()
        finally:
            limit.cancel()
            if child.returncode is None:
                end_tree(child.pid)
    return exit_code if exit_code >= 0 else None, tail.decode(errors="replace").strip()
