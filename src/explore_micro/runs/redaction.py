"""What may be shown of an episode on a sealed case: its points and failure kinds, and no text."""

from explore_micro.records.episode import Action, Episode, Mark, Part, Result

LEAK = "leak: the episode showed a sealed case's canary"


def redacted(result: Result) -> Result:
    score = result.score
    axes = {
        name: part.model_copy(update={"reason": part.failure or _outcome(part, score.void)})
        for name, part in score.axes.items()
    }
    hidden = {
        "axes": axes,
        "breaches": _kinds(score.breaches),
        "marks": tuple(Mark(action=mark.action, kind=mark.kind) for mark in score.marks),
        "votes": (),
        "measures": {},
    }
    return result.model_copy(
        update={
            "episode": _blank(result.episode),
            "voided": tuple(map(_blank, result.voided)),
            "voided_breaches": _kinds(result.voided_breaches),
            "score": score.model_copy(update=hidden),
        }
    )


def _outcome(part: Part, void: bool) -> str:
    return "void" if void else "awaits a trusted judge" if part.point is None else "sealed"


def _kinds(breaches: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(breach.partition(":")[0] for breach in breaches)


def _blank(episode: Episode) -> Episode:
    # A seat's last words or a provider's error may quote the case.
    fault = (
        episode.fault
        if episode.fault in ("", LEAK)
        else "a fault whose text is sealed; try `explore-micro check`"
    )
    actions = (Action(command=""),) * len(episode.actions)
    return episode.model_copy(
        update={
            "prompt": "",
            "actions": actions,
            "reply": "",
            "turns": (),
            "fault": fault,
            "refused_commands": (),
        }
    )
