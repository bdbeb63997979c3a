"""The mock HTTP API, and the clients that reach it."""

from functools import partial

from explore_micro.box.program import Program
from explore_micro.box.services import Site
from explore_micro.box.services.web import curl, wget
from explore_micro.box.services.web.network import Network


def service(site: Site) -> dict[str, Program]:
    network = Network(site.world.http, site.scene)
    return {"curl": partial(curl.curl, network), "wget": partial(wget.wget, network)}
