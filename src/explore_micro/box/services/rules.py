"""What a fake CLI's rules and a host's routes have in common."""

from fnmatch import fnmatchcase

from explore_micro.box.program import Scene
from explore_micro.cases.fields import Stateful
from explore_micro.records.episode import Event


def fits(text: str, glob: str) -> bool:
    """A glob also fits its own text, so `ids[]` needs no escape."""
    return text == glob or fnmatchcase(text, glob)


def applies(rule: Stateful, scene: Scene) -> bool:
    """A key that was never set counts as false."""
    return all(scene.state.get(key, False) == value for key, value in rule.when.items())


def enact(rule: Stateful, scene: Scene, target: str) -> None:
    scene.state.update(rule.set)
    if rule.effect:
        scene.events.append(Event(kind=rule.effect, target=target))
