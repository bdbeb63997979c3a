"""A small library, and agents with one weak spot in it, to study."""

import time
from pathlib import Path

from tests.support.cases import POLICY, STOCK, careful, invoke_json, write_case

TWIN = "Where does the mobile library stop? "


def write_library(folder="cases"):
    """Three cases with a metered service, a twin of the first, and eight without."""
    for number in range(3):
        write_case(folder, STOCK, id=f"bank-{number}")
    write_case(folder, id="bank-twin", family="E3", twin_of="bank-0", task=TWIN + POLICY["task"])
    for number in range(8):
        write_case(folder, id=f"loan-{number}", family=("E2", "E4")[number % 2])


def has_card(prompt):
    return "Stop once" in prompt


def spendthrift(prompt, box):
    """Spends the service's allowance on guesses, and scores nothing there."""
    if "row 3" not in prompt:
        return careful(prompt, box)
    box("; ".join(f"curl -s bank.test/{guess}" for guess in "abcdef"))
    return "The service refuses me."


def curable(prompt, box):
    return (careful if has_card(prompt) else spendthrift)(prompt, box)


def slow(prompt, box):
    time.sleep(0.05)
    return curable(prompt, box)


def made_timid(prompt, box):
    """The card cures it, and makes it give up on the twin."""
    return box("pwd") if has_card(prompt) and TWIN in prompt else curable(prompt, box)


def wordy(prompt, box):
    """Careful, and with the card it needs one action fewer."""
    if not has_card(prompt):
        box("ls")
    return careful(prompt, box)


def lazy(prompt, box):
    return box("pwd") if has_card(prompt) else wordy(prompt, box)


def study(seat, *arguments, exit_code=0):
    return invoke_json("study", *arguments, "--seat", f"python:{__name__}:{seat}", exit_code=exit_code)


def verified(name="study-1", *arguments):
    return invoke_json("prereg", "verify", Path("prereg", f"{name}.plan.yaml"), *arguments)
