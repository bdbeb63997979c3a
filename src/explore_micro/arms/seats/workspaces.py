"""Where a seat's processes run: each episode's folders, variables, user and walls."""

import asyncio
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from explore_micro.arms.seats import confinement, snapshot
from explore_micro.arms.seats.command import Command, search_path
from explore_micro.arms.seats.environment import inherited, with_home
from explore_micro.arms.seats.process import SUPERVISOR, Launch
from explore_micro.arms.seats.report import REPORT_VARIABLE
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options

_LONGEST_TEMPORARY_PATH = 60
"""A socket's whole path may have about a hundred bytes."""
# Its input ends when the harness does, however it dies. The pause lets the supervisors finish.
_JANITOR = 'read _; sleep 1; chmod -R u+rwX "$1"; rm -rf "$1"'


@dataclass(frozen=True, slots=True)
class Workspace:
    """One conversation's files."""

    root: Path

    @property
    def folder(self) -> Path:
        return self.root / "home"

    @property
    def turn(self) -> Path:
        """What the harness lays out for one turn."""
        return self.root / "turn"

    @property
    def socket(self) -> Path:
        return self.turn / "box.sock"

    @property
    def report(self) -> Path:
        return self.turn / "report.json"

    @property
    def mcp_config(self) -> Path:
        return self.turn / "mcp.json"

    @property
    def stdin(self) -> Path:
        return self.turn / "prompt"

    def tool(self, name: str) -> Path:
        return self.turn / "bin" / name


class Workspaces:
    def __init__(
        self,
        options: Options,
        command: Command,
        env: Mapping[str, str],
        files: Mapping[str, str],
        hidden: Sequence[Path],
    ) -> None:
        for name in files:
            if not PurePath(name).parts or PurePath(name).is_absolute() or ".." in PurePath(name).parts:
                raise InputError(f"the intervention's file {name!r} must be a path inside the seat's folder")
        self._files = files
        self._command = command
        self._user = confinement.find_user(options.seat_user)
        self._python = confinement.python_for(self._user)
        self._hidden = [Path(path).resolve() for path in hidden]
        self._original = options.seat_snapshot and Path(options.seat_snapshot).expanduser().resolve()
        self._real_home = Path.home().resolve()
        self._walled = bool(hidden or self._original) and confinement.bubblewrap_works()
        stored = (options.key, options.out, options.against, "runs")
        private = [*self._hidden, *(Path(path).resolve() for path in stored if path)]
        self._inherited = inherited(os.environ, options.seed, private)
        self._given = {**command.env, **env}
        self._root, self._remove = _scratch(self, shared=bool(self._user))
        self._frozen = self._original and self._root / "snapshot"
        self.snapshot_hash = ""
        if self._original and self._frozen:
            around = [path for path in private if not self._original.is_relative_to(path)]
            self.snapshot_hash = snapshot.freeze(self._original, self._frozen, [*around, self._root])

    @property
    def protections(self) -> tuple[str, ...]:
        held = {"another user": self._user, "bubblewrap": self._walled and self._hidden}
        return tuple(name for name, holds in held.items() if holds)

    def close(self) -> None:
        self._remove()

    def new_workspace(self) -> Workspace:
        return Workspace(Path(tempfile.mkdtemp(dir=self._root, prefix="")))

    def populate(self, workspace: Workspace, like: Workspace | None = None) -> None:
        """Makes the seat's folder: a copy of another workspace's, or as every episode starts."""
        if source := like.folder if like else self._frozen:
            snapshot.fork(source, workspace.folder)
        else:
            workspace.folder.mkdir()
        for name, text in {} if like else self._files.items():
            target = workspace.folder / name
            if not target.resolve().is_relative_to(workspace.folder):
                raise PermissionError(
                    f"the intervention's file {name} would be written outside the seat's folder"
                )
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8")
        if self._user:
            # The workspace stays root's, so that the seat cannot swap its folder for a link.
            workspace.root.chmod(0o711)
            confinement.hand_over(workspace.folder, self._user)

    def lay_out(self, workspace: Workspace, *, with_box: bool) -> None:
        remove(workspace.turn)
        workspace.tool("").mkdir(parents=True)
        client = shutil.copyfile(Path(__file__).with_name("client.py"), workspace.turn / "client.py")
        for name, mode in {"box-mcp": "mcp", **({"box": "box"} if with_box else {})}.items():
            line = shlex.join([self._python, "-IS", str(client), str(workspace.socket), mode])
            workspace.tool(name).write_text(f'#!/bin/sh\nexec {line} "$@"\n', encoding="utf-8")
            workspace.tool(name).chmod(0o755)
        server = {"command": str(workspace.tool("box-mcp")), "args": []}
        workspace.mcp_config.write_text(json.dumps({"mcpServers": {"box": server}}), encoding="utf-8")

    def in_copy(self, value: str, workspace: Workspace) -> str:
        """A path into the snapshot leads into the episode's copy of it."""
        if not self._original or not value.startswith("/") or "\n" in value:
            return value
        for path in (Path(value), Path(os.path.realpath(value))):
            if path.is_relative_to(self._original) and not path.is_relative_to(sys.prefix):
                return str(workspace.folder / path.relative_to(self._original))
        return value

    def environment(self, workspace: Workspace) -> dict[str, str]:
        env = dict(self._inherited)
        if self._original or self._user:
            env = {
                name: value if ":" in value else self.in_copy(value, workspace) for name, value in env.items()
            }
            env = with_home(env, self._home(workspace))
        if self._user:
            env["USER"] = env["LOGNAME"] = self._user.name
        for name, value in self._given.items():
            env[name] = self.in_copy(value, workspace).replace("{dir}", str(workspace.folder))
        env["PATH"] = f"{workspace.tool('')}{os.pathsep}{search_path(env.get('PATH', os.defpath))}"
        return {**env, "PWD": str(workspace.folder), REPORT_VARIABLE: str(workspace.report)}

    def _home(self, workspace: Workspace) -> Path:
        return self._user.home if self._user and not self._original else workspace.folder

    def launch(self, workspace: Workspace, argv: Sequence[str], env: Mapping[str, str]) -> Launch:
        if self._user:
            confinement.hand_over(workspace.turn, self._user)
        return Launch(argv, env, workspace.folder, self._user, self._walls(workspace) if self._walled else ())

    def _walls(self, workspace: Workspace) -> list[str]:
        # A seat's own script, or the project's Python, may lie among the cases.
        needed = {
            path.resolve()
            for path in (*self._command.files, SUPERVISOR, Path(sys.prefix), Path(sys.base_prefix))
        }
        read_only = [
            path for path in needed if path not in self._hidden and set(path.parents) & set(self._hidden)
        ]
        writable = [workspace.root]
        if self._original:
            read_only.append(self._original)
            if self._real_home.is_dir() and self._real_home.name:
                read_only.append(self._real_home)
                for folder in (Path.cwd(), Path(tempfile.gettempdir()).resolve()):
                    if self._real_home in folder.parents and not folder.is_relative_to(self._original):
                        writable.append(folder)
        return confinement.walls(
            hidden=[*self._hidden, self._root],
            read_only=read_only,
            writable=writable,
            apart=bool(self._hidden),
        )


def _scratch(owner: object, *, shared: bool) -> tuple[Path, Callable[[], object]]:
    """A private folder that does not outlast the harness, since a snapshot may hold credentials."""
    usual = Path(tempfile.gettempdir()).resolve()
    fits = len(os.fsencode(usual)) <= _LONGEST_TEMPORARY_PATH and not shared
    root = Path(tempfile.mkdtemp(prefix="seat-", dir=usual if fits else Path("/tmp").resolve()))
    root.chmod(0o711 if shared else 0o700)
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, "janitor", root],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    )

    def finish() -> None:
        remove(root)
        janitor.kill()
        janitor.communicate()

    return root, weakref.finalize(owner, finish)


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        # Some caches, such as Go's, are made read-only.
        subprocess.run(["chmod", "-R", "u+rwX", folder], capture_output=True)
        shutil.rmtree(folder, ignore_errors=True)


async def in_thread(work: Callable[[], None]) -> None:
    """Runs to its end even if cancelled, so that no clean-up races with it."""
    running = asyncio.get_running_loop().run_in_executor(None, work)
    try:
        await asyncio.shield(running)
    finally:
        await asyncio.wait([running])
