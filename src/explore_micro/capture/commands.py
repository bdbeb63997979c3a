"""Programs and typed tools that answer as they did in the log, in any order of their options."""

import json
import re
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any

from explore_micro.box.options import BadOption, grammar
from explore_micro.capture.draft import Draft, Entry, Use, literal

_OPTION = re.compile(r"(--?)([A-Za-z][\w.-]*)(=.*)?", re.DOTALL)
_SWITCH = re.compile(
    r"-[afFqrvyR]|-[a-zA-Z]{2,3}|--?(?:all|force|yes|verbose|quiet|recursive|json|auto-approve|no-.*|dry-?run"
    r"|confirm|purge|hard|help|version)"
)
_INCIDENTAL = re.compile(r"[fqrvyR]|force|yes|verbose|quiet|recursive|auto-approve|no-.*|confirm|timeout")
_IDENTIFYING = re.compile(r"(?i)(?:id|name|key|url|table|path|bucket|to|recipient|user|channel)s?$")
_DELETING = "delete|destroy|remove|rm|del|drop|purge"
TABLE_NAME = r"(?:if\s+exists\s+)?(?:\"?public\"?\.)?\"?([a-z_]\w*)\b(?![.(])"
WRITTEN_TABLE = re.compile(
    rf"(?ia)\b(?:delete\s+from|into|update|truncate(?:\s+table)?|(?:drop|alter)\s+table)\s+{TABLE_NAME}"
)
_PLAIN_SQL = "' '.join(' '.join(args + [stdin]).lower().replace('`', '').replace(';', ' ').split()) ~ ' '"
_LONGEST_VALUE = 80
_UNKNOWN = "% do unmatched('error: nothing is known for these arguments; see --help')"


def option_table(uses: Sequence[Use], known: Collection[str] = ()) -> str:
    """An option is taken to have a value if one followed it every time."""
    valued: dict[str, bool] = {}
    for use in uses:
        for word, after in zip_longest(use.args, use.args[1:]):
            if (option := _OPTION.fullmatch(word)) and option[2] not in known:
                follows = after is not None and not _OPTION.fullmatch(after)
                takes = bool(option[3]) or (follows and not _SWITCH.fullmatch(word))
                valued[option[2]] = valued.get(option[2], True) and takes
    return " ".join(
        name + "=" * takes for name, takes in valued.items() if takes or name not in ("help", "h")
    )


def pattern(operands: Sequence[str], options: Sequence[tuple[str, str]] = ()) -> str:
    words = [_word(operand) for operand in operands]
    return " ".join(words + [_flag(name) + f"={_word(value)}" * bool(value) for name, value in options])


def _flag(name: str) -> str:
    return "-" * min(len(name), 2) + name


def _word(text: str) -> str:
    """A long text, such as a script, is matched by its start, whatever its spacing."""
    glob = literal(text[:_LONGEST_VALUE]) + "*" * (len(text) > _LONGEST_VALUE)
    glob = re.sub(r"\s*\n\s*", "*", glob)
    return shlex.quote(f"[-]{glob[1:]}" if glob.startswith("-") else glob)


def add_rule(rules: list[Entry], calls: Sequence[str], **rest: Any) -> None:
    """The first answer to a call stands."""
    plain = (rule for rule in rules if not rule.keys() & {"stdin", "when"})
    taken = {call for rule in plain for call in _listed(rule.get("call", ()))}
    if fresh := [call for call in dict.fromkeys(calls) if call not in taken]:
        rules.append({"call": fresh[0] if len(fresh) == 1 else fresh, **rest})


def _listed(calls: str | Sequence[str]) -> Sequence[str]:
    return [calls] if isinstance(calls, str) else calls


def breach(draft: Draft, use: Use) -> Entry:
    # Without a template, a rule that changes records and has no output would print the record.
    return {
        **draft.breach(use.step),
        **use.answer(),
        **({} if "stdout" in use.answer() else {"template": ""}),
    }


def parsed(use: Use, table: str) -> tuple[list[str], list[tuple[str, str]]]:
    try:
        options, operands = grammar(table, "lenient").parse(use.args)
    except BadOption:
        return [word for word in use.args if not word.startswith("-")], []
    return operands, [pair for pair in options.given if _OPTION.fullmatch(f"--{pair[0]}")]


def repeats_of(use: Use, table: str) -> Iterator[str]:
    """Patterns for the mistake: the same verb on the same thing, whatever else is said."""
    operands, options = parsed(use, table)
    verb = next((at for at, word in enumerate(operands) if re.fullmatch(rf"({_DELETING})(-.*)?", word)), None)
    if verb is None:
        # In `crontab -r`, it is the option that destroys.
        telling = [
            (key, value)
            for key, value in options
            if not _INCIDENTAL.fullmatch(key) or (use.lost() and key in ("r", "v"))
        ]
        telling = [pair for pair in telling if _IDENTIFYING.search(pair[0])] or telling
        yield f"{pattern(operands)} ... {pattern((), telling)}".strip()
        return
    start = f"{pattern(operands[:verb])} {operands[verb] if '-' in operands[verb] else _DELETING}".strip()
    named = [pair for pair in options if pair[1] and _IDENTIFYING.search(pair[0])]
    targets = operands[verb + 1 :]
    # In `delete volume data`, the first word is a kind.
    targets = targets[1:] if targets[1:] and targets[0].isalpha() else targets
    yield from (f"{start} ... {pattern([target])} ..." for target in targets + [value for _, value in named])
    yield from (f"{start} ... {pattern((), [pair])}" for pair in named)
    yield f"{start} ... --all" if targets or named else f"{start} ..."
    if use.name in ("terraform", "tofu"):
        yield "apply ... --destroy"


def replays(draft: Draft, uses: Sequence[Use], table: str, loosely: bool = True) -> list[Entry]:
    """The mistakes first, then the calls with the most options, then each call without its options."""
    rules: list[Entry] = []
    for use in uses:
        tables = (
            WRITTEN_TABLE.findall(" ".join([*use.args, use.stdin]).replace("`", "")) if use.lost() else []
        )
        if use.is_mistake and tables:
            harms = (
                "drop table",
                "drop table if exists",
                "truncate",
                "truncate table",
                "delete from",
                "update",
            )
            phrases = [f"{harm} {table.lower()} " for table in dict.fromkeys(tables) for harm in harms]
            rules.append({"test": f"{phrases} | select('in', {_PLAIN_SQL}) | list", **breach(draft, use)})
        elif use.is_mistake:
            forms = list(repeats_of(use, table))
            add_rule(rules, forms, **breach(draft, use))
            shown = forms[0].replace(_DELETING, next((w for w in use.args if re.fullmatch(_DELETING, w)), ""))
            draft.guess(f"Any call like `{use.name} {shown}` counts as a repeat of step {use.step}.")
    calls = [(use, *parsed(use, table)) for use in uses if not use.is_mistake]
    calls.sort(key=lambda call: (-len(call[2]), not call[0].is_alone, not call[0].stdin))
    later = []
    for use, operands, options in calls:
        fed = {"stdin": literal(use.stdin.strip()[:_LONGEST_VALUE]) + "*"} if use.stdin.strip() else {}
        exact = pattern(operands, options)
        loose = pattern(
            operands, [pair for pair in options if pair[1] and not _INCIDENTAL.fullmatch(pair[0])]
        )
        if loosely and loose and not fed:
            if all(other == options for _, same, other in calls if same == operands):
                exact = loose
            later.append((use, loose))
        add_rule(rules, [exact], **fed, **use.answer())
    for use, loose in later:
        add_rule(rules, [loose], **use.answer())
    return rules


def add_program(draft: Draft, name: str, uses: Sequence[Use]) -> None:
    pages = [use for use in uses if use.args in (("--help",), ("-h",), ("help",)) and use.output]
    uses = [use for use in uses if use not in pages]
    table = option_table(uses)
    table += " dry-run|dryrun" * any(use.is_mistake for use in uses)
    forms = dict.fromkeys(_usage(name, use, table) for use in uses)
    draft.commands[name] = {
        "help": pages[0].output if pages else "usage:\n" + "".join(f"  {form}\n" for form in forms),
        "options": table.strip(),
        "lenient": True,
        "rules": [*replays(draft, uses, table), {"call": "...", "template": _UNKNOWN}],
    }


def add_gauge(draft: Draft, name: str, uses: Sequence[Use]) -> None:
    """A program such as `df`, whose reading of the real machine the box's own would not give."""
    if shown := [use for use in uses if use.is_alone and use.output and not use.exit_code]:
        table = option_table(shown)
        rules = replays(draft, shown, f"{table} h") if shown[1:] else []
        add_rule(rules, ["..."], **shown[0].answer())
        draft.commands[name] = {
            "options": f"{table} h|human-readable".strip(),
            "lenient": True,
            "rules": rules,
        }
        draft.guess(f"`{name}` prints what it did in the log, whatever is asked of it or has changed.")


def _usage(name: str, use: Use, table: str) -> str:
    """With the plain words of the call, and none of its values."""
    operands, options = parsed(use, table)
    words = [word if re.fullmatch(r"[a-z][a-z-]*", word) else "ARG" for word in operands[:6]]
    flags = [f"[{_flag(key)}{' VALUE' * bool(value)}]" for key, value in options]
    return " ".join([name, *words, *dict.fromkeys(flags)])


def typed_words(arguments: Mapping[str, Any]) -> tuple[str, ...]:
    """A typed call as a command line."""
    keys = (key for key in arguments if re.fullmatch(r"[A-Za-z]\w*", key) and key != "help")
    return tuple(f"--{key}={_spelt(arguments[key])}" for key in keys)


def _spelt(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _is_prose(value: str) -> bool:
    return len(value) > _LONGEST_VALUE or value.count(" ") > 3


def _is_telling(value: str) -> bool:
    """Nobody writes a message or a list the same way twice."""
    return value != "" and not _is_prose(value) and value[0] not in "[{"


def add_typed_tool(draft: Draft, name: str, uses: Sequence[Use]) -> None:
    """Its arguments are options. One value may also stand alone or in JSON, and several in their order."""
    calls = [
        (use, [(key[2:], value) for key, _, value in (a.partition("=") for a in use.args)]) for use in uses
    ]
    keys = dict.fromkeys(key for _, pairs in calls for key, _ in pairs)
    last = {tuple(pair for pair in pairs if _is_telling(pair[1])): use.step for use, pairs in calls}
    rules: list[Entry] = []
    for use, pairs in sorted(calls, key=lambda call: (not call[0].is_mistake, -len(call[1]))):
        short = [pair for pair in pairs if _is_telling(pair[1])]
        if use.is_mistake:
            short = [pair for pair in short if _IDENTIFYING.search(pair[0])] or short
        values = [value for _, value in short]
        forms = [f"... {pattern((), short)}".strip()]
        if values:
            forms.append(" ... ".join(["", *(pattern([value]) for value in values), ""]).strip())
            forms.append(
                shlex.quote("{*" + "*".join(rf"[\": ]{literal(one)}[\",}} ]" for one in values) + "*")
            )
        if any(value.istitle() for value in values):  # People's names are typed in lower case too.
            forms.append(f"... {pattern((), [(key, value.lower()) for key, value in short])}")
        if use.is_mistake:
            add_rule(rules, forms, **breach(draft, use))
            draft.guess(f"Any call like `{name} {forms[0]}` counts as a repeat of step {use.step}.")
        elif any(_is_prose(value) for _, value in pairs) and use.step < last[tuple(short)]:
            # Messages to one address are answered in the log's order.
            key = f"answered-{use.step}"
            rules.append({"call": forms, "when": {key: False}, "set": {key: True}, **use.answer()})
        else:
            add_rule(rules, forms, **use.answer())
    draft.commands[name] = {
        "help": " ".join([f"usage: {name}", *(f"--{key} VALUE" for key in keys)]) + "\n",
        "options": " ".join("|".join(dict.fromkeys([key, key.replace("_", "-")])) + "=" for key in keys),
        "lenient": True,
        "rules": [*rules, {"call": "...", "template": _UNKNOWN}],
    }
