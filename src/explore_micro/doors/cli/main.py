"""The `explore-micro` command."""

import resource
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from explore_micro.doors.cli import INTERRUPTED
from explore_micro.io.text import printable
from explore_micro.records.errors import InputError, described

# Each names a module in `commands` that holds a click command of the same name.
GROUPS = {
    "Start here": ("run", "study", "report", "audit", "capture"),
    "Set up": ("init", "check", "card", "receipt"),
    "Cases of your own": ("play", "validate", "author", "seal", "unseal"),
    "More": ("prereg", "rescore", "export", "worlds"),
}
COMMANDS = tuple(name for names in GROUPS.values() for name in names)
_OPEN_FILES = 10_240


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

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for heading, names in GROUPS.items():
            commands = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), each.get_short_help_str(80)) for name, each in commands.items()]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            click.echo(f"error: {printable(described(error))}", err=True)
            ctx.exit(2)
        except BaseException as error:
            if _comes_from_ctrl_c(error):
                ctx.exit(INTERRUPTED)
            raise


def _comes_from_ctrl_c(error: BaseException | None) -> bool:
    """An import that is interrupted may raise an error of its own."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__cause__ or error.__context__
    return bool(error)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="explore-micro")
def main() -> None:
    """Does your agent explore with discipline, and does a change to it help?"""
    # Each open shell holds three file descriptors, and the usual soft limit is 256 or 1,024.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _OPEN_FILES:
        with suppress(ValueError, OSError):
            wanted = min(_OPEN_FILES, hard) if hard > 0 else _OPEN_FILES
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
