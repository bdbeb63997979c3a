"""Where a seat's processes run: each episode's folders, variables, user and walls."""

import asyncio
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from explore_micro.arms.seats import SeatSpec, confinement, snapshot
from explore_micro.arms.seats.command import SeatCommand, search_path
from explore_micro.arms.seats.environment import inherited, with_home, with_usual_places
from explore_micro.arms.seats.process import SUPERVISOR, Launch
from explore_micro.arms.seats.report import REPORT_VARIABLE
from explore_micro.arms.seats.state import State, UserSetup, freeze_home
from explore_micro.arms.seats.watching import named_in_home, own_files, watched_too
from explore_micro.io.logins import Login
from explore_micro.io.processes import watchdog
from explore_micro.records.base import digest
from explore_micro.records.errors import InputError

_PLAIN_PATH = re.compile(r"[\w./-]{1,60}", re.ASCII)
"""It goes on the PATH and into agents' settings, and a socket's whole path may have about a hundred bytes."""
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
    def overlay(self) -> Path:
        """An intervention's files, for a seat that plays in the working folder."""
        return self.turn / "overlay"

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
    def __init__(self, spec: SeatSpec, command: SeatCommand) -> None:
        options = spec.options
        for name in spec.files:
            if not PurePath(name).parts or PurePath(name).is_absolute() or ".." in PurePath(name).parts:
                raise InputError(f"the intervention's file {name!r} must be a path inside the seat's folder")
        self._files = spec.files
        self._user = confinement.find_user(options.seat_user)
        self._python = confinement.python_for(self._user)
        self._hidden = [Path(path).resolve() for path in spec.hidden]
        self._original = options.seat_snapshot and Path(options.seat_snapshot).expanduser().resolve()
        self._real_home = (self._user.home if self._user else Path.home()).resolve()
        self._here = Path.cwd()
        self._walled = bool(spec.hidden or self._original) and confinement.bubblewrap_works()
        stored = (options.key, options.out, options.against, "runs")
        self._private = [*self._hidden, *(Path(path).resolve() for path in stored if path)]
        self._inherited = inherited(os.environ, options.seed, self._private)
        self._given = {**command.env, **spec.env}
        self._root, self._remove = _scratch(self, shared=bool(self._user))
        self._frozen = self._original and self._root / "snapshot"
        self._state: State | None = None
        self._overlaid: list[Path] = []
        self.own_files = own_files([*command.files, *watched_too(options)], self._private)
        self._copied: dict[Path, str] = {}
        if self._original and self._frozen:
            around = [path for path in self._private if not self._original.is_relative_to(path)]
            self._copied = snapshot.freeze(self._original, self._frozen, [*around, self._root])

    @property
    def snapshot_hash(self) -> str:
        """Without a preset's login, which the run itself may refresh."""
        logins = list(map(Path, self._state.logins if self._state else ()))
        entries = [(os.fsencode(name), held) for name, held in self._copied.items() if name not in logins]
        return digest(entries) if self._original else ""

    @property
    def agents_place(self) -> UserSetup:
        """Where a known agent's own files lie, before they are forked."""
        if self._original:
            return UserSetup(self._original, self._original, with_usual_places(self._given, self._original))
        env = with_home(self._inherited, self._real_home) if self._user else self._inherited
        return UserSetup(self._real_home, self._here, {**env, **self._given})

    def bring(self, state: State, files: Sequence[Path]) -> None:
        """From now on the seat plays in the working folder, with a fork of this state as its HOME."""
        self._state = state
        if self._original:
            return
        self._walled = self._walled or confinement.bubblewrap_works()
        if self._files and not self._walled:
            raise InputError(
                "an intervention's files are laid over the working folder by bubblewrap, which does not "
                "work here; install it, or give --seat-snapshot a folder with the agent's state"
            )
        if self._walled:
            # Many hooks keep a log, and block the agent if they cannot write it.
            self._overlaid = list(filter(confinement.overlay_works, {self._real_home, self._here}))
        self.own_files = own_files([*self.own_files, *files], self._private)
        self._frozen = self._root / "snapshot"
        named = named_in_home(self.own_files, self._real_home)
        private = [path for path in self._private if not self._real_home.is_relative_to(path)]
        freeze_home(self._real_home, state, named, self._frozen, [*private, self._root])

    @property
    def _in_project(self) -> bool:
        return bool(self._state and not self._original)

    @property
    def refuses_writes(self) -> bool:
        """Whether the user's folders are read-only to the seat, for want of an overlay."""
        return self._walled and not {self._real_home, self._here} <= set(self._overlaid)

    @property
    def forks(self) -> bool:
        return bool(self._frozen)

    def logins(self, workspace: Workspace) -> list[Login]:
        state = self._state
        return (
            [Login(state.original(name), workspace.folder / name) for name in state.logins] if state else []
        )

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
        if not like and not self._in_project:
            self._write_files(workspace.folder)
        if self._user:
            # The workspace stays root's, so that the seat cannot swap its folder for a link.
            workspace.root.chmod(0o711)
            confinement.hand_over(workspace.folder, self._user)

    def _write_files(self, folder: Path) -> None:
        for name, text in self._files.items():
            target = folder / name
            if not target.resolve().is_relative_to(folder):
                raise PermissionError(
                    f"the intervention's file {name} would be written outside the seat's folder"
                )
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8")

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
        if self._in_project:
            env = with_usual_places(env, workspace.folder)
        if self._state:
            env["TMPDIR"] = str(workspace.turn)
        return {**env, "PWD": str(self._start_in(workspace)), REPORT_VARIABLE: str(workspace.report)}

    def _start_in(self, workspace: Workspace) -> Path:
        return self._here if self._in_project else workspace.folder

    def _home(self, workspace: Workspace) -> Path:
        return self._user.home if self._user and not self._original else workspace.folder

    def launch(self, workspace: Workspace, argv: Sequence[str], env: Mapping[str, str]) -> Launch:
        if self._user:
            confinement.hand_over(workspace.turn, self._user)
        walls = self._walls(workspace) if self._walled else ()
        return Launch(argv, env, self._start_in(workspace), self._user, walls)

    def _walls(self, workspace: Workspace) -> list[str]:
        # A seat's own script, or the project's Python, may lie among the cases.
        needed = {
            path.resolve() for path in (*self.own_files, SUPERVISOR, Path(sys.prefix), Path(sys.base_prefix))
        }
        guarded = [
            path for path in needed if path not in self._hidden and set(path.parents) & set(self._hidden)
        ]
        writable = [workspace.root]
        if self._frozen:
            originals = [self._original] if self._original else [self._here]
            originals += [path.resolve() for path in self._state.places.values()] if self._state else []
            guarded += [
                path
                for path in (*originals, self._real_home)
                if path.name and path.exists() and not any(map(path.is_relative_to, self._overlaid))
            ]
            for folder in (self._here, Path(tempfile.gettempdir()).resolve()):
                if self._real_home in folder.parents and not any(map(folder.is_relative_to, originals)):
                    writable.append(folder)
        read_only = {path: path for path in guarded}
        overlaid = {path: [path] for path in self._overlaid}
        if self._in_project and self._files:
            remove(workspace.overlay)
            self._write_files(workspace.overlay)
            if self._here in overlaid and self._here not in workspace.overlay.parents:
                overlaid[self._here].append(workspace.overlay)
            else:
                overlaid.pop(self._here, None)
                read_only |= {self._here: workspace.overlay, **dict(_underlay(workspace.overlay, self._here))}
        return confinement.walls(
            hidden=[*self._hidden, self._root],
            read_only=read_only,
            overlaid=overlaid,
            writable=writable,
            apart=bool(self._hidden),
        )


def _underlay(overlay: Path, folder: Path) -> Iterator[tuple[Path, Path]]:
    """The folder's own entries that show through the overlay, which gets a mount point for each."""
    for entry in folder.glob("*"):
        over = overlay / entry.name
        if over.is_dir():
            yield from _underlay(over, entry)
        elif not os.path.lexists(over):
            if entry.is_symlink():
                over.symlink_to(entry.readlink())
                continue
            over.mkdir() if entry.is_dir() else over.touch()
            yield entry, entry


def _temporary_folder(*, shared: bool) -> Path:
    """One from which the `box` command can run."""
    for name in (*([] if shared else [tempfile.gettempdir()]), "/tmp", "/var/tmp", "/dev/shm", "~/.cache"):
        folder = Path(name).expanduser().resolve()
        usable = _PLAIN_PATH.fullmatch(str(folder)) and os.access(folder, os.W_OK)
        if usable and not os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0):
            return folder
    raise InputError(
        "no temporary folder lets the seat's `box` command run; set TMPDIR to a writable folder "
        "that is not mounted noexec, and whose path is short and plain"
    )


def _scratch(owner: object, *, shared: bool) -> tuple[Path, Callable[[], object]]:
    """A private folder that does not outlast the harness, since a snapshot may hold credentials."""
    root = Path(tempfile.mkdtemp(prefix="seat-", dir=_temporary_folder(shared=shared)))
    root.chmod(0o711 if shared else 0o700)
    janitor = watchdog(_JANITOR, root)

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
