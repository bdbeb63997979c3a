"""Reads a shell script as its simple commands, without running it. A broken script gives what can be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

# What is read of one script. On a broken one, the parser's time grows with the square of either.
MAX_SCRIPT = 40_000
MAX_PIPES = 3000

_PIPE = re.compile(r"\||<<")
_DEEPEST_WRAPPING = 4
_SHELLS = ("sh", "bash", "zsh", "dash")
# Programs that run another: the short options that take a value, and the operands before the command.
_WRAPPERS = {
    **dict.fromkeys(("nohup", "time", "exec", "setsid", "npx", "bunx", "uvx"), ("", 0)),
    "sudo": ("ug", 0),
    "env": ("uC", 0),
    "nice": ("n", 0),
    "stdbuf": ("ioe", 0),
    "timeout": ("sk", 1),
    "xargs": ("InPLdE", 0),
}
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPE_IN_QUOTES = re.compile(r'\\([$`"\\])')


@dataclass(frozen=True, slots=True)
class ShellCommand:
    words: tuple[str, ...]
    """Without their quotes. Variables and substitutions stand as they were typed."""
    start: int
    """Where it begins in the script, in characters."""
    stdin: str = ""
    """A here-document or here-string."""
    overwrites: tuple[str, ...] = ()
    """The files after `>`."""
    appends: tuple[str, ...] = ()
    piped: bool = False
    """The next command reads its output, and its exit status is lost."""

    @property
    def name(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""


@cache
def _parser() -> "Parser":
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def readable_part(script: str) -> str:
    beyond = next(islice(_PIPE.finditer(script, 0, MAX_SCRIPT), MAX_PIPES, None), None)
    return script[: beyond.start() if beyond else MAX_SCRIPT]


def syntax_tree(script: str) -> "Node":
    """The root of tree-sitter's tree. Its places are in bytes of UTF-8."""
    return _parser().parse(readable_part(script).encode(errors="replace")).root_node


def _typed(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace")


def _word(node: "Node") -> str:
    match node.type:
        case "concatenation" | "command_name":
            return "".join(map(_word, node.children))
        case "raw_string":
            return _typed(node)[1:-1]
        case "ansi_c_string":
            return _typed(node)[2:-1].replace("\\n", "\n")
        case "string":
            return _ESCAPE_IN_QUOTES.sub(r"\1", _typed(node)[1:-1])
        case "word":
            return _ESCAPE.sub(r"\1", _typed(node))
    return _typed(node)


def _redirected(command: ShellCommand, redirect: "Node") -> ShellCommand:
    if redirect.type == "herestring_redirect":
        return replace(command, stdin=_word(redirect.children[-1]))
    if redirect.type == "heredoc_redirect":
        for inner in redirect.children_by_field_name("redirect"):
            command = _redirected(command, inner)
        bodies = (_typed(child) for child in redirect.children if child.type == "heredoc_body")
        piped = command.piped or any(child.type == "pipeline" for child in redirect.children)
        return replace(command, stdin="".join(bodies), piped=piped)
    # The grammar takes the words after a redirection's file for more files.
    file, *words = list(map(_word, redirect.children_by_field_name("destination"))) or [""]
    sign = next((child.type for child in redirect.children if not child.is_named), "")
    return replace(
        command,
        words=(*command.words, *words),
        overwrites=command.overwrites + (file,) * (sign in (">", "&>", ">|")),
        appends=command.appends + (file,) * (sign in (">>", "&>>")),
    )


def commands(script: str) -> list[ShellCommand]:
    """In the order in which they are written, those in loops, substitutions and pipes too."""
    script = readable_part(script)
    source = script.encode(errors="replace")
    found: list[ShellCommand] = []
    waiting: list[tuple[Node, list[Node], bool]] = [(syntax_tree(script), [], False)]
    while waiting:
        node, redirects, piped = waiting.pop()
        children = node.named_children
        is_statement = node.type == "redirected_statement"
        if is_statement or node.type == "command":
            redirects = [*node.children_by_field_name("redirect"), *redirects]
        heir = node.child_by_field_name("body") if is_statement else None
        if node.type in ("list", "pipeline", "negated_command") and children:
            heir = children[-1]  # The grammar puts the last command's redirections around the whole.
        if node.type == "command" or (redirects and heir is None):
            parts = (*node.children_by_field_name("name"), *node.children_by_field_name("argument"))
            start = node.start_byte
            start = start if len(source) == len(script) else len(source[:start].decode(errors="replace"))
            command = ShellCommand(tuple(map(_word, parts)), start, piped=piped)
            for redirect in redirects:
                command = _redirected(command, redirect)
            found.append(command)
        waiting += [
            (child, redirects, piped) if child == heir else (child, [], node.type == "pipeline")
            for child in reversed(children)
            if child.named_child_count
        ]
    return found


def _after_options(words: tuple[str, ...], valued: str, operands: int) -> tuple[str, ...]:
    place = 0
    while place < len(words):
        word = words[place]
        if word.startswith("-"):
            place += len(word) == 2 and word[1] in valued
        elif not re.match(r"\w+=", word):
            if not operands:
                break
            operands -= 1
        place += 1
    return words[place:]


def _unwrapped(command: ShellCommand, depth: int) -> Iterator[ShellCommand]:
    name, rest = command.name, command.words[1:]
    inner: tuple[str, ...] = ()
    script = ""
    if name in _WRAPPERS:
        inner = _after_options(rest, *_WRAPPERS[name])
    elif name in ("uv", "poetry", "pipenv", "bundle") and rest[:1] in (("run",), ("exec",)):
        inner = _after_options(rest[1:], "", 0)
    elif name in ("docker", "podman") and rest[:1] == ("exec",):
        inner = _after_options(rest[1:], "euw", 1)
    elif name == "kubectl" and "exec" in rest and "--" in rest:
        inner = rest[rest.index("--") + 1 :]
    elif name == "ssh":
        yield command
        script = " ".join(_after_options(rest, "ilopFJ", 1)) or command.stdin
    elif name in _SHELLS:
        takes_script = any(re.fullmatch(r"-[a-z]*c", word) for word in rest)
        script = "".join(_after_options(rest, "o", 0)[:1]) if takes_script else command.stdin
    if inner and depth:
        yield from _unwrapped(replace(command, words=inner), depth - 1)
    elif script and depth:
        for one in commands(script):
            yield from _unwrapped(
                replace(one, start=command.start, piped=one.piped or command.piped), depth - 1
            )
    elif name != "ssh":
        yield command


def programs(script: str) -> list[ShellCommand]:
    """Like `commands`, but what `sudo`, `xargs`, `bash -c`, `ssh` or `docker exec` runs is read too."""
    return [one for command in commands(script) for one in _unwrapped(command, _DEEPEST_WRAPPING)]
