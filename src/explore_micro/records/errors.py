"""The ways in which work ends early. None of them is ever an agent's score."""

import errno


class InputError(Exception):
    """Bad input. The message names the cause and the remedy; doors print it and exit with 2."""


def described(error: InputError | OSError) -> str:
    """As a door prints it."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        file = error.filename or "the output, or a temporary file"
        return f"{file}: {error.strerror}; free some space, and what was stored is kept"
    return (
        f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
    )


class Fault(Exception):
    """A failure outside the agent's conduct, which voids the episode."""

    def __init__(self, message: str, *, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting
        """Another try cannot help, as with a refused key."""


class BoxFault(Fault):
    """The box itself failed."""


class ProviderFault(Fault):
    """A model's provider failed, after its retries."""


class SeatFault(Fault):
    """The seat's process failed."""


class BudgetSpent(Fault):
    """The spending cap is reached. Unfinished work is dropped unscored, and a resumed run does it again."""
