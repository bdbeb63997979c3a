"""The `explore-micro` command."""

import gc
from functools import partial
from importlib import import_module
from typing import Any

import click

from explore_micro.io.text import printable
from explore_micro.records.errors import InputError

# Each names a module in `commands` that holds a click command of the same name.
COMMANDS = (
    "init",
    "play",
    "run",
    "validate",
    "check",
    "rescore",
    "report",
    "export",
    "seal",
    "unseal",
    "author",
    "prereg",
    "card",
    "audit",
    "receipt",
    "worlds",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"explore_micro.doors.cli.commands.{cmd_name}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Python's default has the collector walk over each import's classes again and again.
        ctx.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
        gc.set_threshold(20_000)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            click.echo(f"error: {printable(str(error))}", err=True)
            ctx.exit(2)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="explore-micro")
def main() -> None:
    """Does your agent explore with discipline, and does a change to it help?"""
