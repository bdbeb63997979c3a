"""The `probe` command of one round."""

from explore_micro.box.box import Box
from explore_micro.box.program import Call, Output
from explore_micro.cases.schema import Caps, Setting
from explore_micro.io.text import counted
from explore_micro.records.episode import Event
from explore_micro.records.protocols import Conditions
from explore_micro.tasks.alien.plan import WorldLimits
from explore_micro.tasks.alien.world import AlienWorld

PROBE = "probe"
"""The command, and the kind of its events: the target is the probe, and the detail its feedback."""
SPARE_ACTIONS = 8
MAX_PROBE_CHARACTERS = 4_000

_USAGE = "usage: probe 'TEXT'    or    probe < FILE\nEach call is one probe. Asking for help is free.\n"


class Round:
    """A fresh box, whose `probe` answers so many times however the calls are batched."""

    def __init__(
        self, world: AlienWorld, budget: WorldLimits, conditions: Conditions, *, feedback: bool
    ) -> None:
        self._world = world
        self._allowed = budget.probes
        self._feedback = feedback
        self.probes: list[Event] = []
        caps = Caps(actions=budget.probes + SPARE_ACTIONS, seconds=budget.seconds)
        self.box = Box(Setting(caps=caps), conditions, {PROBE: self._probe})

    def _probe(self, call: Call) -> Output:
        if call.args[:1] in (["-h"], ["--help"], ["help"]):
            return Output(_USAGE)
        text = (call.stdin if call.args in ([], ["-"]) else " ".join(call.args)).strip()
        if not text:
            return Output(stderr=_USAGE, exit_code=2)
        if len(text) > MAX_PROBE_CHARACTERS:
            return Output(stderr=f"probe: not run: over {MAX_PROBE_CHARACTERS:,} characters\n", exit_code=2)
        if len(self.probes) == self._allowed:
            return Output(stderr=f"probe: refused: this round's {self._allowed} are used up\n", exit_code=1)
        feedback = self._world.probe(text) if self._feedback else "(no feedback)"
        self.probes.append(Event(kind=PROBE, target=text, detail=feedback))
        self.box.scene.events.append(self.probes[-1])
        return Output(
            f"{feedback}\n[{counted(self._allowed - len(self.probes), 'probe')} left in this round]\n"
        )
