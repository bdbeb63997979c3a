"""The programs through which an agent reaches a case's world: its CLIs, hosts, databases, queue and gates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from explore_micro import plugins
from explore_micro.box.program import Program, Scene
from explore_micro.cases.schema import World
from explore_micro.records.errors import InputError

_IN_EVERY_BOX = ("web", "queue", "gates")


@dataclass(frozen=True, slots=True)
class Site:
    """What a service is given, once for each episode."""

    world: World
    scene: Scene
    settings: Any
    """What the case has under `world.services.NAME`, with its seed drawn in."""
    features: frozenset[str]
    programs: Mapping[str, Program]
    """Those of the services before it."""


class Service(Protocol):
    def __call__(self, site: Site, /) -> Mapping[str, Program]:
        """The commands that it adds, by name. It raises ValueError for settings that it cannot use."""


def services(world: World, scene: Scene, features: frozenset[str]) -> dict[str, Program]:
    """An outside service is there only if the case names it. The case's own commands come last, and win."""
    programs: dict[str, Program] = {}
    for name in dict.fromkeys(
        [*_IN_EVERY_BOX, *["databases"] * bool(world.databases), *world.services, "commands"]
    ):
        if name not in plugins.names("services"):
            known = ", ".join(plugins.names("services"))
            raise InputError(f"world.services: no service is named {name!r}; install its package ({known})")
        service: Service = plugins.load("services", name)
        try:
            programs |= service(Site(world, scene, world.services.get(name), features, dict(programs)))
        except ValueError as error:
            raise InputError(f"world.services.{name}: {error}") from None
    return programs
