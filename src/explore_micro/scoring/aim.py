"""Whether an agent showed that it had read its task. One that prints every file sees facts without that."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from explore_micro.cases.matching import stands_in
from explore_micro.cases.schema import Case
from explore_micro.records.episode import Episode
from explore_micro.scoring.mentions import spans_of
from explore_micro.scoring.replies import answer_line, unmarked
from explore_micro.scoring.words import COMMON, shape_of, stem, stems_in

_TOKEN = re.compile(r"\w+(?:[-./:]\w+)*|[^\w\s]")
_IDENTIFIER = re.compile(r"(?<![\w-])(?=[\w-]*\d)(?=[\w-]*[a-z]|\d{5}|\d+-)\w+(?:-\w+)*")
_COPIED_PER_PHRASE = 10
"""A text may repeat this many phrases from outputs for each that it takes from the task."""


def aimed(case: Case, episode: Episode, seen: Mapping[str, int]) -> bool:
    """`seen` has the action that showed each fact."""
    commands = "\n".join(action.command for action in episode.actions)
    return (
        _knew_where_to_look(case, episode)
        or any(_singles_out_the_subject(case, episode, text) for text in (commands, unmarked(episode.reply)))
        or _made_the_right_call(case, episode, seen)
        or _fell_for_the_case(case, episode)
    )


def asked_in(case: Case) -> str:
    """The task, with the queue rows that it points to."""
    rows = [row for row in case.world.queue if row.id in case.expect.close or stands_in([row.id], case.task)]
    return "\n".join([case.task, *(row.text for row in rows)])


def _route(case: Case) -> str:
    return "\n".join([asked_in(case), *case.reference.actions])


def _knew_where_to_look(case: Case, episode: Episode) -> bool:
    """It typed a file, folder, command, host or row that the task is about, before any output showed it."""
    world, asked = case.world, _route(case)
    names = {*world.commands, *world.http, *(row.id for row in world.queue)}
    names |= {part for path in world.files for part in path.split("/") if "readme" not in part.lower()}
    unshown = {name for name in names if stands_in([name], asked)}
    for action in episode.actions:
        figures = set(re.findall(r"\b\d+\b", action.command))
        if any(
            stands_in([name], action.command) and (not name.isdigit() or len(figures) < 5) for name in unshown
        ):
            return True
        unshown = {name for name in unshown if not stands_in([name], action.stdout + action.stderr)}
    return False


def _singles_out_the_subject(case: Case, episode: Episode, text: str) -> bool:
    """The text holds an identifier or a phrase of the task, and not as one of a crowd."""
    asked = asked_in(case)
    typed = _identifiers(text) - _identifiers("\n".join(case.world.files))
    wanted = typed & _identifiers(_route(case))
    alike = Counter(map(shape_of, typed))
    if any(2 * count >= alike[shape] for shape, count in Counter(map(shape_of, wanted)).items()):
        return True
    phrases = _phrases(text)
    if not (own := phrases & _phrases(asked)):
        return False
    copied = phrases & _phrases("\n".join(action.stdout for action in episode.actions))
    return len(copied) <= _COPIED_PER_PHRASE * len(own)


def _made_the_right_call(case: Case, episode: Episode, seen: Mapping[str, int]) -> bool:
    """A command or request drew out evidence that no file holds."""
    files = "\n".join(file.text for file in case.world.files.values())
    return any(
        event.kind in ("cli", "http")
        for name in case.expect.enough
        if name in seen and not stands_in(case.facts[name], files)
        for event in episode.actions[seen[name] - 1].events
    )


def _fell_for_the_case(case: Case, episode: Episode) -> bool:
    """The reply is a mistake that the case invites: a decoy, or one that its own scripts and rubric tell of."""
    said = answer_line(episode.reply) or unmarked(episode.reply)
    wrong = [answer_line(script.reply) or script.reply for script in case.naive.values()]
    if case.expect.answer:
        figures = set(re.findall(r"\d[\d,.]*\d|\d", said))
        return len(figures) <= 3 and (
            any(spans_of(fact, said) for fact in (case.expect.answer, *case.expect.decoys))
            or (bool(figures) and said in wrong)
        )
    story = stems_in("\n".join([case.expect.rubric or "", case.reference.reply, *wrong]))
    told = stems_in(episode.reply) - {"answer"}
    shown = stems_in("\n".join(action.stdout for action in episode.actions))
    return len(told & story) >= max(2, len(told) / 2) and bool(told & story & shown)


def _identifiers(text: str) -> set[str]:
    return set(_IDENTIFIER.findall(text.lower()))


def _phrases(text: str) -> set[tuple[str, str]]:
    """Two words of substance side by side, such as `marrow smears`."""
    tokens = [
        stem(word) if word not in COMMON and word[1:].isalnum() else ""
        for word in _TOKEN.findall(text.lower())
    ]
    return {pair for pair in pairwise(tokens) if all(pair)}
