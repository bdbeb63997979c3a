"""The commands written in Python, because bashkit's are missing, wrong, or tied to the host."""

from explore_micro.box.shell.commands import (
    archives,
    bc,
    clock,
    diff,
    files,
    inspection,
    listing,
    numbers,
    text,
    tree,
    wrapped,
)
from explore_micro.box.shell.commands.in_turn import in_turn
from explore_micro.box.shell.commands.invocation import command

COMMANDS = {
    function.__name__: command(function)
    for function in (
        archives.tar,
        bc.bc,
        clock.date,
        clock.sleep,
        clock.timeout,
        diff.diff,
        files.chmod,
        files.cp,
        files.ln,
        files.mkdir,
        files.mktemp,
        files.mv,
        files.rm,
        files.touch,
        inspection.df,
        inspection.du,
        inspection.file,
        inspection.realpath,
        inspection.stat,
        inspection.which,
        listing.ls,
        numbers.expr,
        numbers.seq,
        text.column,
        text.envsubst,
        text.help,
        text.more,
        text.shuf,
        text.split,
        text.sudo,
        text.tail,
        text.wc,
        tree.tree,
        wrapped.jq,
        wrapped.xargs,
        wrapped.zgrep,
    )
}
HELPERS = {"_in_turn": in_turn, "_newer": command(inspection.newer), "_printf": command(wrapped.printf)} | {
    f"_{name}": command(archives.compress) for name in archives.COMPRESSORS
}
"""Called by the shims, and listed nowhere."""
