"""What a run is of. Results from two different manifests are never mixed."""

from datetime import datetime

from explore_micro.io.data import shipped_text
from explore_micro.records.base import Record, digest
from explore_micro.records.protocols import ArmInfo, SourceInfo
from explore_micro.runs.intervention import Intervention


class SideInfo(Record):
    arm: ArmInfo
    intervention: Intervention | None = None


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
    arguments: tuple[str, ...] = ()
    """The case paths that were named, and the options that name this agent and judge, without secrets."""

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
            if side.arm != before.arm:
                return f"the seat or model changed (it was {before.arm.player})"
            if side.intervention != before.intervention:
                return "the intervention changed"
        if self.prompt != stored.prompt:
            return "the prompt changed"
        for name in ("seed", "variants", "repeats", "time_limit", "judge", "scorer", "key_id"):
            if getattr(self, name) != getattr(stored, name):
                return f"its {name.replace('_', ' ')} was {getattr(stored, name)}, not {getattr(self, name)}"
        return ""


def prompt_hash() -> str:
    return digest(shipped_text("fixture", "prompt.txt"), shipped_text("fixture", "tool.txt"))
