import asyncio
from pathlib import Path

import pytest

from explore_micro.box.program import Clock, Scene
from explore_micro.box.shell import Shell
from explore_micro.cases.schema import World
from explore_micro.io.files import read_yaml


class Session:
    """A shell whose every action runs on a new event loop, as under the sync API."""

    def __init__(self, world, seed, programs):
        self.scene = Scene(Clock(world.now))
        self.shell = Shell(world, seed, self.scene, programs)

    def __call__(self, script):
        return asyncio.run(self.shell.run(script))


@pytest.fixture(scope="session")
def greenhouse():
    return World.model_validate(read_yaml(Path(__file__).parent / "world.yaml"))


@pytest.fixture
def start(greenhouse):
    def start(world=greenhouse, seed=1, **programs):
        return Session(World.model_validate(world), seed, programs)

    return start
