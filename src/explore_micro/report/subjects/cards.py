"""What is installed of a live card, and how often its trigger fires."""

from explore_micro.cards.firing import Firing
from explore_micro.cards.installation import CardStatus
from explore_micro.io.text import counted
from explore_micro.report.document import Document, Facts, NextStep, Sentences


def installed_document(status: CardStatus) -> Document:
    if not (status.installed or status.in_python):
        advice = "This adds one; --user means the one for all projects:"
        return Document(
            title="card",
            answer=f"No card is installed for {status.switch.parent.parent}.",
            next_steps=[NextStep(advice, "explore-micro card install pi claude")],
        )
    now, other = ("on", "off") if status.on else ("off", "on")
    places = [(one.agent, f"{one.name} {one.version} in {one.file}") for one in status.installed]
    return Document(
        title="card",
        answer=f"The card is {now} ({status.switch}).",
        next_steps=[
            NextStep(f"To switch it {other}:", f"explore-micro card {other}{' --user' * status.user}")
        ],
        sections=[
            Facts(pairs=[*places, ("with_card", str(status.in_python or ""))]),
            Sentences(lines=list(dict.fromkeys(one.text for one in status.installed))),
        ],
    )


def firing_document(firing: Firing) -> Document:
    low, high = firing.interval
    words = ", ".join(f"{word} {count:,}" for word, count in firing.words.items() if count)
    return Document(
        title=f"trigger of {firing.intervention}",
        answer=f"{firing.intervention} fires on {firing.fired:,} of {counted(firing.messages, 'message')}: "
        f"{firing.rate:.0%} (95% interval {low:.0%} to {high:.0%}).",
        sections=[Facts(pairs=[("By word", words)])],
    )
