"""What the agent is told. Only `for_sitting` holds held-out tasks, and only copies get that."""

from collections.abc import Sequence
from dataclasses import dataclass

from explore_micro.records.episode import Event
from explore_micro.tasks.alien.plan import ROUNDS, Control, Quiz, WorldLimits
from explore_micro.tasks.alien.world import AlienWorld, Kind, fixture_text


@dataclass(frozen=True, slots=True)
class Prompts:
    kind: Kind
    world: AlienWorld
    budget: WorldLimits

    def statement(self) -> str:
        return fixture_text(f"{self.kind}-intro", rounds=ROUNDS, probes=self.budget.probes)

    def briefing(self, control: Control) -> str:
        parts = [self.statement(), self.world.manual()]
        if control != "none":
            parts.append(fixture_text(f"control-{control}", rules="\n".join(self.world.changed.values())))
        return "\n\n".join(parts)

    def for_round(self, number: int, tool: str, actions: int, seconds: float) -> str:
        return fixture_text(
            "round",
            number=number,
            rounds=ROUNDS,
            tool=f"{tool}\n\n" if number == 1 else "",
            probes=self.budget.probes,
            actions=actions,
            seconds=f"{seconds:g}",
        )

    def for_replay(self, number: int, probes: Sequence[Event]) -> str:
        return fixture_text("round-replayed", number=number, rounds=ROUNDS, probes=_retold(probes))

    def after_time_out(self, number: int, probes: Sequence[Event]) -> str:
        return fixture_text("round-timed-out", number=number, probes=_retold(probes))

    def for_sitting(self, sitting: Quiz) -> str:
        parts = [fixture_text("test")]
        if sitting.rules:
            parts.append(fixture_text(f"{self.kind}-report"))
        if sitting.tasks:
            parts.append(fixture_text(f"{self.kind}-tasks"))
            parts += [f"TASK {number}\n{self.world.problems[number - 1].text}" for number in sitting.tasks]
        return "\n\n".join(parts)


def _retold(probes: Sequence[Event]) -> str:
    told = (f"Probe:\n{probe.target}\nFeedback:\n{probe.detail}" for probe in probes)
    return "\n\n".join(told) or "(There were none.)"
