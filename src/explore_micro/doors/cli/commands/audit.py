"""`explore-micro audit`: each of its commands has a module of its own."""

import click

from explore_micro.doors.cli.commands.audit_attempts import attempts
from explore_micro.doors.cli.commands.audit_queue import queue
from explore_micro.doors.cli.commands.audit_trace import trace
from explore_micro.doors.cli.commands.audit_window import window


@click.group()
def audit() -> None:
    """Check what a live agent really did, from its logs or its queue."""


audit.add_command(queue)
audit.add_command(window)
audit.add_command(trace)
audit.add_command(attempts)
