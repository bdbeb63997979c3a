"""What a run is of. Results from two different manifests are never mixed."""

from datetime import datetime

from explore_micro.io.data import shipped_text
from explore_micro.records.base import Record, digest
from explore_micro.records.protocols import ArmInfo, SourceInfo
from explore_micro.runs.intervention import Intervention


class SideInfo(Record):
    arm: ArmInfo
    intervention: Intervention | None = None


class Selection(Record):
    """How the cases were asked for, so that `--against` can find those that were added since."""

    paths: tuple[str, ...] = ()
    tier: tuple[str, ...] = ()
    family: tuple[str, ...] = ()
    case: tuple[str, ...] = ()


class Manifest(Record):
    started: datetime
    version: str
    seed: int
    variants: int = 1
    repeats: int = 1
    time_limit: float | None = None
    cases: tuple[SourceInfo, ...]
    sides: dict[str, SideInfo]
    """By the label that each Key holds as its `arm`."""
    judge: str | None = None
    self_judged: bool = False
    prompt: str
    """The hash of the prompt and the tool text."""
    scorer: str
    key_id: str | None = None
    selection: Selection = Selection()
    arguments: tuple[str, ...] = ()
    """The case paths that were named, and the options that name this agent and judge, without secrets."""
    planned: bool = False
    """An experiment's own rule chooses its episodes, so it has no size of its own."""

    @property
    def size(self) -> int:
        """How many episodes it is to hold; 0 where an experiment decides."""
        if self.planned or len(self.sides) > 1:
            return 0
        return len(self.cases) * self.variants * self.repeats

    def difference(self, stored: "Manifest") -> str:
        """What keeps this run from going on where the stored one stopped, or nothing."""
        ours, theirs = ({case.hash: case.id for case in each.cases} for each in (self, stored))
        if changed := [
            name for known, name in (ours | theirs).items() if (known in ours) != (known in theirs)
        ]:
            return f"the case {changed[0]} was changed, added or left out"
        if self.sides.keys() != stored.sides.keys():
            return f"it played {', '.join(stored.sides)}, not {', '.join(self.sides)}"
        for label, side in self.sides.items():
            before = stored.sides[label]
            if difference := _arm_difference(side.arm, before.arm):
                return difference
            if side.intervention != before.intervention:
                return "the intervention changed"
        if self.prompt != stored.prompt:
            return "the prompt changed"
        for name in ("seed", "variants", "repeats", "time_limit", "judge", "scorer", "key_id"):
            if getattr(self, name) != getattr(stored, name):
                return f"its {name.replace('_', ' ')} was {getattr(stored, name)}, not {getattr(self, name)}"
        return ""


def _arm_difference(now: ArmInfo, before: ArmInfo) -> str:
    if (now.kind, now.player) != (before.kind, before.player):
        return f"the seat or model changed (it was {before.player})"
    if now.fingerprint != before.fingerprint:
        files = sorted({path for path, _ in now.watched.items() ^ before.watched.items()})
        return f"the seat or model changed{f' in {files[0]}' if files and before.watched else ''}"
    lost = [protection for protection in before.protections if protection not in now.protections]
    return f"its seat was kept from the cases by {lost[0]}, and now is not" if lost else ""


def prompt_hash() -> str:
    return digest(shipped_text("fixture", "prompt.txt"), shipped_text("fixture", "tool.txt"))
