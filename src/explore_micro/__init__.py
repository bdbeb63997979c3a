"""A small benchmark of how an agent explores, and of whether a change to it helps."""

from importlib import import_module

TYPE_CHECKING = False  # Importing typing takes long enough for a Ctrl-C to land in it.

if TYPE_CHECKING:
    from typing import Any

    from explore_micro.arms.frameworks import Framework as Framework
    from explore_micro.arms.seats import SeatPlugin as SeatPlugin
    from explore_micro.arms.seats import SeatSpec as SeatSpec
    from explore_micro.arms.seats.function import FunctionSeat as FunctionSeat
    from explore_micro.audits.trace.formats.base import LogReader as LogReader
    from explore_micro.box.box import Box as Box
    from explore_micro.box.program import Call as Call
    from explore_micro.box.program import Output as Output
    from explore_micro.box.services import Service as Service
    from explore_micro.box.services import Site as Site
    from explore_micro.box.turns import Scripted as Scripted
    from explore_micro.cards.in_python import with_card as with_card
    from explore_micro.cases.template import load_case as load_case
    from explore_micro.doors.api import run as run
    from explore_micro.doors.api import score as score
    from explore_micro.doors.api import study as study
    from explore_micro.models.providers import Provider as Provider
    from explore_micro.records.episode import Episode as Episode
    from explore_micro.records.episode import Event as Event
    from explore_micro.records.episode import Part as Part
    from explore_micro.records.episode import Score as Score
    from explore_micro.records.episode import Usage as Usage
    from explore_micro.records.errors import InputError as InputError
    from explore_micro.records.errors import ProviderFault as ProviderFault
    from explore_micro.records.messages import Completion as Completion
    from explore_micro.records.messages import Message as Message
    from explore_micro.records.protocols import Conversation as Conversation
    from explore_micro.records.protocols import Model as Model
    from explore_micro.records.protocols import Source as Source
    from explore_micro.records.protocols import SourceInfo as SourceInfo
    from explore_micro.records.protocols import Task as Task

_HOMES = {
    "Box": "box.box",
    "Call": "box.program",
    "Completion": "records.messages",
    "Conversation": "records.protocols",
    "Episode": "records.episode",
    "Event": "records.episode",
    "Framework": "arms.frameworks",
    "FunctionSeat": "arms.seats.function",
    "InputError": "records.errors",
    "LogReader": "audits.trace.formats.base",
    "Message": "records.messages",
    "Model": "records.protocols",
    "Output": "box.program",
    "Part": "records.episode",
    "Provider": "models.providers",
    "ProviderFault": "records.errors",
    "Score": "records.episode",
    "Scripted": "box.turns",
    "SeatPlugin": "arms.seats",
    "SeatSpec": "arms.seats",
    "Service": "box.services",
    "Site": "box.services",
    "Source": "records.protocols",
    "SourceInfo": "records.protocols",
    "Task": "records.protocols",
    "Usage": "records.episode",
    "load_case": "cases.template",
    "run": "doors.api",
    "score": "doors.api",
    "study": "doors.api",
    "with_card": "cards.in_python",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> "Any":
    # pytest imports this package in every project, so the engine loads on first use.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
