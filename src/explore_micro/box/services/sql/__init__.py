"""A case's databases, behind `sqlite3` and `psql`."""

from functools import partial

from explore_micro.box.program import Program
from explore_micro.box.services import Site
from explore_micro.box.services.sql.databases import Databases
from explore_micro.box.services.sql.psql import PgDump, Psql
from explore_micro.box.services.sql.sqlite import Sqlite


def service(site: Site) -> dict[str, Program]:
    databases = Databases(site.world.databases, site.scene)
    has_server = any(not database.file for database in site.world.databases.values())
    clients = [Sqlite, Psql, PgDump] if has_server else [Sqlite]
    return {client.name: partial(client.answer, databases) for client in clients}
