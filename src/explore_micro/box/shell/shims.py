"""Shell functions that stand in front of faulty commands."""

import shlex
from dataclasses import dataclass
from functools import cache

from explore_micro.box.shell.commands.archives import HAS_OUTPUT, NEEDS_INPUT, SPOOL_IN, SPOOL_OUT
from explore_micro.box.shell.commands.in_turn import MORE_FOLLOWS, OWN, READERS, USE_STOCK
from explore_micro.box.shell.system import own_words
from explore_micro.box.shell.workarounds import EXPORTS_FILE

# For the world's own scripts, which are not rewritten: called this way, these leave a loop's input alone.
ALIASES = "shopt -s expand_aliases; alias cat='builtin command cat' grep='builtin command grep'\n"
_ASKS_TYPE = r"\btype\s|\bcommand\s+-[vV]"


@dataclass(frozen=True, slots=True)
class Shim:
    word: str
    """It is needed once a script holds this word and matches `sign`."""
    sign: str
    body: str


def _in_turn(name: str) -> str:
    return f"""_code=0; builtin command _in_turn {name} "$@" {"</dev/null" * (name in READERS)} || _code=$?
    while [[ $_code == {MORE_FOLLOWS} ]]; do _code=0; builtin command _in_turn </dev/null || _code=$?; done"""


def _reader(name: str) -> Shim:
    """Only a call with an argument that may be an unreadable file takes the slow way."""
    body = f"""local _a _doubts={-1 if name in ("grep", "sed") else 0} _code={USE_STOCK}
    for _a; do [[ $_a == -* || $_a != *[a-zA-Z]* || -f $_a ]] || _doubts=$((_doubts + 1)); done
    if [[ $_doubts -gt 0 ]]; then {_in_turn(name)}; fi
    [[ $_code == {USE_STOCK} ]] || return $_code
    builtin command {name} "$@\""""
    return Shim(f"_{name}", "", body)


@cache
def shims() -> dict[str, Shim]:
    words = " ".join(map(shlex.quote, sorted(own_words())))
    return {
        **{f"_{name}": _reader(name) for name in READERS},
        **{f"_{name}": Shim(f"_{name}", "", f"local _code; {_in_turn(name)}; return $_code") for name in OWN},
        "_script": Shim(
            "_script ",
            "",
            """local _text; _text=$(builtin command _mended "$@" </dev/null) || { "$@"; return; }
            case $1 in sh|bash) shift;; esac
            bash -c "$_text" "$@\"""",
        ),
        "tar": Shim(
            "tar",
            r"\btar\s",
            f"""local _code=0
            case " $* " in *"T - "*|*"from=- "*) builtin command tar "$@"; return;; esac
            _SPOOL=empty builtin command tar "$@" </dev/null || _code=$?
            case $_code in
              {NEEDS_INPUT}) builtin command cat > {SPOOL_IN}
                _SPOOL=full builtin command tar "$@" </dev/null;;
              {HAS_OUTPUT}) builtin command cat {SPOOL_OUT};;
              {HAS_OUTPUT + 1}) builtin command cat {SPOOL_OUT}; return 2;;
              *) return $_code;;
            esac""",
        ),
        "history": Shim("history", "", ":"),  # Empty, as in any shell that is not interactive.
        # A command that we took away is still a builtin to bashkit.
        "command": Shim(
            "command",
            r"\bcommand\s+-[vV]",
            """case ${1-} in -v|-V) ;; *) builtin command "$@"; return;; esac
            local _a _code=1
            for _a in "${@:2}"; do
              if _is_own "$_a"; then builtin command "$1" "$_a" || echo "$_a"; _code=0
              elif [ "$1" = -v ]; then which "$_a" && _code=0
              else type "$_a" && _code=0; fi
            done
            return $_code""",
        ),
        "type": Shim(
            "",
            _ASKS_TYPE,
            """local _a _path _flag= _code=0
            for _a; do
              if [[ $_a == -* ]]; then _flag=$_a
              elif _is_own "$_a"; then builtin type $_flag "$_a" || _code=1
              elif _path=$(which "$_a"); then
                case $_flag in -t) echo file;; -[pP]) echo "$_path";; *) echo "$_a is $_path";; esac
              else _code=1; [[ $_flag == -[tpP] ]] || echo "bash: line 1: type: $_a: not found" >&2; fi
            done
            return $_code""",
        ),
        "_is_own": Shim(
            "",
            _ASKS_TYPE,
            f"""case $1 in cat|grep|sleep|tar) return 1;; esac
            [[ " {" ".join(sorted(own_words()))} " == *" $1 "* ]] || declare -F "$1" >/dev/null ||
              alias "$1" >/dev/null 2>&1""",
        ),
        "compgen": Shim(
            "compgen",
            "",
            f"""local _start=${{*: -1}}; [[ $# -gt 1 && $_start != -* && $1$# != -A2 ]] || _start=
            [[ $* =~ ^-([ab]*c|b|A.(command|builtin|function)) ]] || {{ builtin compgen "$@"; return; }}
            case "$*" in
              -c*|-[ab]*c*|"-A command"*)
                {{ builtin printf '%s\\n' {words}; compgen -A function; ls ${{PATH//:/ }} 2>/dev/null; }} |
                  sed '/:$/d; /^$/d' | sort -u;;
              -b*|"-A builtin"*) builtin compgen -b |
                builtin command grep -xFf <(builtin printf '%s\\n' {words});;
              "-A function"*)
                builtin compgen -A function |
                  sed -E '/^(_.*|tar|sleep|history|command|type|compgen|printf)$/d';;
            esac | builtin command grep -- "^$_start\"""",
        ),
        # bashkit hands no function to `bash -c`, so that is made to read them from a file.
        "_export_functions": Shim(
            "_export_functions", "", f"""export -f "$@" && declare -f "$@" >> {EXPORTS_FILE}"""
        ),
        "printf": Shim(
            "printf",
            r"%[-\d]*\(|printf\s+['\"][^'\"]*%[-+\d]*\.\d+f",
            """local _a _all=() _stamp=
            if [[ $1 == *%*.*f* && " $* " == *.*"5 "* ]]; then
              builtin command _printf "$@" </dev/null; return
            fi
            if [[ $* != *\\)T* ]]; then builtin printf "$@"; return; fi
            for _a; do
              if [[ -n $_stamp && $_a == -1 ]]; then _a=$(date +%s); fi
              if [[ $_a == *%*\\(*\\)T* ]]; then _stamp=1; fi
              _all+=("$_a")
            done
            if [[ -n $_stamp && $_a == *\\)T* ]]; then _all+=("$(date +%s)"); fi
            builtin printf "${_all[@]}\"""",
        ),
        "sleep": Shim(
            "",
            r"SECONDS|EPOCHREALTIME",
            """local _from=$(date +%s)
            builtin command sleep "$@" || return
            EPOCHSECONDS=$(date +%s) EPOCHREALTIME=$(date +%s.%6N)
            SECONDS=$((SECONDS + EPOCHSECONDS - _from))""",
        ),
    }
