"""The mock HTTP API, and the clients that reach it."""

from functools import partial

from explore_micro.box.program import Program
from explore_micro.box.services import Site
from explore_micro.box.services.web.curl import curl
from explore_micro.box.services.web.network import Network
from explore_micro.box.services.web.wget import wget


def service(site: Site) -> dict[str, Program]:
    network = Network(site.world.http, site.scene)
    return {"curl": partial(curl, network), "wget": partial(wget, network)}
