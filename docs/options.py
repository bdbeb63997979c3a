"""Prints docs/options.md from the commands' own help. Run from the checkout: python docs/options.py"""

from collections.abc import Iterator

import click

from explore_micro.doors.cli.main import main

OPENING = """# Commands and options

This page is generated from `--help`, which says more of each command. An option is explained under the \
first command that has it, and `--help` lists all that each command takes. Every command takes `--json`."""


def commands(command: click.Command, words: list[str]) -> Iterator[tuple[str, click.Command]]:
    if not isinstance(command, click.Group):
        yield " ".join([*words, *command.collect_usage_pieces(click.Context(command))[1:]]), command
        return
    context = click.Context(command)
    for name in command.list_commands(context):
        yield from commands(command.get_command(context, name), [*words, name])


def page() -> str:
    blocks, explained = [OPENING], {("--json", "Print one JSON document.")}
    for usage, command in commands(main, []):
        options = [each for each in command.params if isinstance(each, click.Option)]
        new = [each for each in options if (each.opts[0], each.help) not in explained]
        explained |= {(each.opts[0], each.help) for each in new}
        blocks.append(f"**`{usage}`** {command.get_short_help_str(200)}")
        blocks.append("\n".join(f"- `{each.opts[0]}` {each.help}" for each in new))
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    print(page(), end="")
