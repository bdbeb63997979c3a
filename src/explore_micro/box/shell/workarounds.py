"""The one table of edits to a script's text, where bashkit would read it otherwise than bash does.

Edits are made on the syntax tree, so quoted text, comments and here-documents stay as they were typed.
"""

import re
import shlex
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field
from math import prod
from typing import TYPE_CHECKING

from explore_micro.box.shell.commands.archives import COMPRESSORS
from explore_micro.box.shell.commands.dialects import longest_first
from explore_micro.box.shell.commands.in_turn import OWN, READERS
from explore_micro.io.shell_syntax import syntax_tree

if TYPE_CHECKING:
    from tree_sitter import Node

RANDOM_DEVICE = "/dev/.random"
EXPORTS_FILE = "/dev/.functions"
_RANGE_WORDS = 10_000
_BRACE_WORDS = 20_000
_RANGE = r"\{(-?\d{1,18}|[a-zA-Z])\.\.(-?\d{1,18}|[a-zA-Z])(?:\.\.-?(\d{1,18}))?\}"
_DRAIN = " [[ ! -p /dev/stdin ]] || exec < <(builtin command cat);"
_SHELLS = ("sh", "bash")

Edit = tuple[int, int, str]
"""The bytes from one place to another, and the text that replaces them."""


@dataclass(frozen=True, slots=True)
class Context:
    taken: Set[str] = field(default_factory=frozenset)
    """Names that the case or the agent gave to commands of their own."""
    merges_errors: bool = False
    has_shims: bool = True
    """A new shell gets none of the functions in shims.py."""
    has_exports: bool = False


def _text(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _nodes(top: "Node") -> Iterator["Node"]:
    waiting = [top]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.named_children


def _name(node: "Node | None") -> str:
    return _text(node.child_by_field_name("name")) if node else ""


def _replaced(node: "Node", text: str) -> Edit:
    return node.start_byte, node.end_byte, text


def _around(node: "Node", before: str, after: str = "") -> list[Edit]:
    return [(node.start_byte, node.start_byte, before), (node.end_byte, node.end_byte, after)]


def _reads_pipe(node: "Node") -> bool:
    while node.parent and node.parent.type == "redirected_statement":
        node = node.parent
    return bool(node.prev_sibling and node.prev_sibling.type in ("|", "|&"))


def _redirected_files(command: "Node", sign: str) -> list[str]:
    """The grammar puts a last command's redirections around the whole list or pipeline."""
    node, redirects = command, command.children_by_field_name("redirect")
    while (parent := node.parent) and parent.type in ("list", "pipeline") and not node.next_named_sibling:
        node = parent
    if parent and parent.type == "redirected_statement":
        redirects += parent.children_by_field_name("redirect")
    return [_text(one.child_by_field_name("destination")) for one in redirects if _text(one.child(0)) == sign]


def _piped_loop(node: "Node", _: Context) -> list[Edit]:
    inner = [one for one in _nodes(node) if one.type == "command"] if _reads_pipe(node) else []
    # Input that is held costs its whole size at each command, so a loop that cannot lose it is left alone.
    names = [_name(one) for one in inner if not (_name(one) in ("cut", "wc") and _reads_pipe(one))]
    is_harmless = node.type == "while_statement" and [name for name in names if name != "echo"] == ["read"]
    if is_harmless or "read" not in names:
        return []
    return [(node.children[0].end_byte, node.children[0].end_byte, _DRAIN + " ")]


def _file_test(node: "Node", _: Context) -> list[Edit]:
    test, file = node.parent, node.next_named_sibling
    while test and test.type != "test_command":
        test = test.parent
    if not re.fullmatch("-[xLhpSbcOGkgu]", _text(node)) or not file or not _text(test).startswith("[["):
        return []
    return [_replaced(node, "-n"), *_around(file, f'"$([ {_text(node)} ', ' ] && echo y)"')]


def _age_test(node: "Node", _: Context) -> list[Edit]:
    left, right, test = node.prev_named_sibling, node.next_named_sibling, node.parent
    if _text(node) not in ("-nt", "-ot", "-ef") or not (
        node.type == "test_operator" or _name(test) == "test"
    ):
        return []
    while left and left.type.endswith("_expression"):
        left = left.named_children[-1]
    while right and right.type.endswith("_expression"):
        right = right.named_children[0]
    if not left or not right:
        return []
    return [*_around(left, '-n "$(_newer '), *_around(right, "", ' </dev/null)"')]


def _regex(node: "Node", _: Context) -> list[Edit]:
    return [_replaced(node, longest_first(_text(node)))] if _text(node.prev_sibling) == "=~" else []


def _redirected_wc(node: "Node", context: Context) -> list[Edit]:
    files = _redirected_files(node, "<") if _name(node) == "wc" and "wc" not in context.taken else []
    return _around(node, "", " --redirected") if files and not files[-1].startswith("<(") else []


def _linked_folder(node: "Node", context: Context) -> list[Edit]:
    first = node.child_by_field_name("argument") if _name(node) == "find" else None
    is_due = first and _text(first).rstrip("'\"").endswith("/") and "find" not in context.taken
    return _around(first, "-H ") if first and is_due else []


def _long_range(node: "Node", _: Context) -> list[Edit]:
    ends = re.fullmatch(r"\{(0|[1-9]\d{0,4})\.\.([1-9]\d{4})\}", _text(node))
    if not ends or int(ends[1]) >= int(ends[2]) or (node.parent and node.parent.type == "concatenation"):
        return []
    return [_replaced(node, f"$(seq {ends[1]} {ends[2]})")]


def _exported_function(node: "Node", context: Context) -> list[Edit]:
    if context.has_shims and re.match(r"export +-f\b", _text(node)):
        return [(node.start_byte, node.children[1].end_byte, "_export_functions")]
    return []


def _emptied_input(node: "Node", _: Context) -> list[Edit]:
    files = _redirected_files(node, ">")
    return [
        _replaced(word, f'"$(: > {file}; printf %s {file})"')
        for word in node.children_by_field_name("argument")
        if (file := _text(word)) in files and not file.startswith("/dev/") and "(" not in file
    ]


def _random_device(node: "Node", _: Context) -> list[Edit]:
    is_device = re.fullmatch(r"""(['"]?)/dev/u?random\1""", _text(node))
    is_shown = _name(node.parent) in ("echo", "printf", "grep", "ls") or _text(node.prev_sibling) == "<<<"
    return [_replaced(node, RANDOM_DEVICE)] if is_device and not is_shown else []


def _secure_random(node: "Node", _: Context) -> list[Edit]:
    match = re.fullmatch(r"(\s*)(?:(\$SRANDOM|\$\{SRANDOM\})|SRANDOM)", _text(node))
    if not match or (not match[2] and not (node.parent and node.parent.type == "binary_expression")):
        return []
    return [_replaced(node, f"{match[1]}$((RANDOM << 15 | RANDOM))")]


def _errors_in_turn(node: "Node", context: Context) -> list[Edit]:
    name, words = _name(node), node.children_by_field_name("argument")
    if not words or name in context.taken or not context.has_shims or _reads_pipe(node):
        return []
    if context.merges_errors:
        is_due = name in OWN or name in READERS
    else:  # The others get stdout right by themselves.
        has_glob = any("*" in _text(word) and word.type != "raw_string" for word in words)
        is_due = name in READERS and name not in ("cat", "grep", "sort", *("head", "sed") * (not has_glob))
    return _around(node.children_by_field_name("name")[0], "_") if is_due else []


def _compressor(node: "Node", context: Context) -> list[Edit]:
    if _text(node) not in COMPRESSORS or _text(node) in context.taken or not node.parent:
        return []
    is_name = node.parent.type == "command_name"
    call = node.parent.parent if is_name else node.parent
    words = (
        [_text(word) for word in call.children_by_field_name("argument") if word.start_byte > node.start_byte]
        if call
        else []
    )
    has_files = (is_name or _text(node.prev_sibling) == "-exec") and any(word[0] != "-" for word in words)
    streams = any(
        re.fullmatch(r"-|-[a-z\d]*[cl][a-z\d]*|--(stdout|list)", word) for word in words if word != "-exec"
    )
    return _around(node, "_") if (has_files or _name(call) == "xargs") and not streams else []


def _inner_script(node: "Node", context: Context) -> list[Edit]:
    """What `bash -c` or `bash <<'END'` runs is code too, also under `xargs` or `find -exec`."""
    inner, flag = Context(context.taken, has_shims=False), node.prev_named_sibling
    if node.type == "heredoc_body":
        statement = node.parent and node.parent.parent
        shell = _text(statement.child_by_field_name("body")) if statement else ""
        is_code = shell in _SHELLS and node.named_child_count == 0 and _text(flag)[:1] in "'\""
        return [_replaced(node, mended(_text(node), inner))] if is_code else []
    if not flag or not re.fullmatch(r"-\w*c", _text(flag)) or _text(flag.prev_named_sibling) not in _SHELLS:
        return []
    exports = f". {EXPORTS_FILE} 2>/dev/null; " * context.has_exports
    if node.type == "raw_string":
        return [_replaced(node, shlex.quote(exports + mended(_text(node)[1:-1], inner)))]
    # The outer shell expands this text first, so only edits that add no quote or dollar are safe.
    places = (node.start_byte + 1 + start for start, *_ in _edits(_text(node)[1:-1], inner, _PIPED_LOOP))
    return [(node.start_byte + 1, node.start_byte + 1, exports), *((at, at, f"{_DRAIN} ") for at in places)]


def _script_file(node: "Node", context: Context) -> list[Edit]:
    name, words = _name(node), node.children_by_field_name("argument")
    runs_file = "/" in name or (name in _SHELLS and words and not _text(words[0]).startswith("-"))
    return (
        _around(node.children_by_field_name("name")[0], "_script ") if runs_file and context.has_shims else []
    )


@dataclass(frozen=True, slots=True)
class Workaround:
    fault: str
    sign: str
    """A script is parsed only if it matches the sign of some workaround."""
    kinds: str
    """The types of node that `mend` is shown."""
    mend: Callable[["Node", Context], list[Edit]]


_PIPED_LOOP = Workaround(
    "commands in a piped loop swallow its input",
    r"\bread\b",
    "while_statement compound_statement subshell",
    _piped_loop,
)
WORKAROUNDS = (
    _PIPED_LOOP,
    Workaround("[[ -x ]] and [[ -L ]] hold for any file", r"\[\[", "test_operator", _file_test),
    Workaround("-nt reads the host's times", r"\s-(nt|ot|ef)\s", "test_operator word", _age_test),
    Workaround("=~ takes the first choice, not the longest", "=~", "regex", _regex),
    Workaround("wc cannot tell a file from a pipe", r"\bwc\b[^|;\n]{0,80}<", "command", _redirected_wc),
    Workaround(
        "find LINK/ does not enter the folder", r"\bfind \S{1,200}/['\"]?(?!\S)", "command", _linked_folder
    ),
    Workaround("a long range loses words", r"\.\.\d{5}", "brace_expression", _long_range),
    Workaround("bash -c gets no functions", r"export +-f", "declaration_command", _exported_function),
    Workaround("a file is read before > empties it", r"(?<![2&])>(?!&| */dev)", "command", _emptied_input),
    Workaround("/dev/urandom is the host's", r"/dev/u?random", "word string raw_string", _random_device),
    Workaround(
        "$SRANDOM is the host's", "SRANDOM", "simple_expansion expansion variable_name", _secure_random
    ),
    Workaround(
        "errors follow all the output, or end it",
        rf"2>&1|&>|\|&|\b(?:{'|'.join(READERS.keys() - {'cat', 'grep', 'sort', 'head', 'sed'})}) "
        r"|\b(?:head|sed) [^|\n]{0,500}\*",
        "command",
        _errors_in_turn,
    ),
    Workaround("gzip forgets a file's time and mode", "[gbn]zip", "word", _compressor),
    Workaround(
        "a quoted script has them all", r"sh +(?:-\w*c|<<)", "raw_string string heredoc_body", _inner_script
    ),
    Workaround(
        "a script file has them all",
        r"sh +[^-\s]|(?:^|[;&|({]|do|then|else|if|=\S{0,80} )\s{0,20}[\w.~$]{0,80}/",
        "command",
        _script_file,
    ),
)
_ANY_SIGN = re.compile("|".join(one.sign for one in WORKAROUNDS), re.M)


def _edits(script: str, context: Context, *workarounds: Workaround) -> list[Edit]:
    due = [(one.kinds.split(), one.mend) for one in workarounds if re.search(one.sign, script, re.M)]
    nodes = _nodes(syntax_tree(script)) if due else ()
    return [
        edit for node in nodes for kinds, mend in due if node.type in kinds for edit in mend(node, context)
    ]


def mended(script: str, context: Context) -> str:
    if not _ANY_SIGN.search(script):
        return script
    source, pieces, at = script.encode(), [], 0
    for start, end, text in sorted(_edits(script, context, *WORKAROUNDS), key=lambda edit: edit[:2]):
        if start >= at:
            pieces += [source[at:start], text.encode()]
            at = end
    return b"".join([*pieces, source[at:]]).decode()


def without_text(script: str) -> str:
    """The code alone. A quotation becomes one word: `BEGIN` if it is such an awk program, else `_`."""
    code = bytearray(script.encode(errors="replace"))
    for node in reversed(list(_nodes(syntax_tree(script)))):  # The outermost quotation is masked last.
        if node.type in ("string", "raw_string", "ansi_c_string", "heredoc_body", "comment"):
            size = node.end_byte - node.start_byte
            word = b"" if node.type == "comment" else b"BEGIN" if "BEGIN" in _text(node) else b"_"
            code[node.start_byte : node.end_byte] = word[:size].ljust(size, b"\0")
    return code.replace(b"\0", b"").replace(b"\\\n", b"").decode(errors="replace")


def _range_size(first: str, last: str, step: str) -> int:
    start, end = (ord(text) if text.isalpha() else int(text) for text in (first, last))
    return abs(end - start) // max(int(step or 1), 1) + 1


def has_huge_braces(script: str) -> bool:
    """Past its limit, bashkit drops words of a brace expansion without saying so."""
    words = without_text(script).split() if ".." in script and re.search(_RANGE, script) else []
    sizes = ([_range_size(*ends) for ends in re.findall(_RANGE, word)] for word in words)
    return any(max(ranges) > _RANGE_WORDS or prod(ranges) > _BRACE_WORDS for ranges in sizes if ranges)
