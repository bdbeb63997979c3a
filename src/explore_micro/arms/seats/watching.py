"""Finds an agent's own source and prompts: the files that it names, and those that they name in turn."""

import ast
import hashlib
import os
import re
import sys
import warnings
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from explore_micro.io.text import storable
from explore_micro.records.errors import InputError
from explore_micro.records.options import Options, is_case_file

MAX_FOLDER_FILES = 500
"""A folder with more, which the source only mentions, is taken for data."""
_LARGEST_SOURCE = 1_000_000
_SCRIPTS = (".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx")
_PROSE = (".md", ".mdx", ".txt", ".rst", ".xml", ".prompt", ".prompty", ".j2", ".jinja", ".jinja2", ".tmpl")
_SETTINGS = (".json", ".jsonc", ".yaml", ".yml", ".toml", ".ini", ".cfg")
_OWN = (".py", ".sh", ".bash", ".rb", ".go", ".rs", *_SCRIPTS, *_PROSE, *_SETTINGS)
_OUTPUTS = (".log", ".out", ".pid", ".lock", ".lock.json")
_INSTALLED = {"site-packages", "dist-packages", "node_modules", "__pycache__", ".git"}
_NOT_THE_AGENT = {*_INSTALLED, "cases", "runs", "interventions", "prereg", "logs"}
_MANIFESTS = ("pyproject.toml", "package.json", "package-lock.json")
_NOT_FOLLOWED = ("/usr", "/etc", "/dev", "/proc", "/sys", Path(__file__).parents[2])
_WORD = re.compile(r"[\w./~-]+")
_IMPORT_IN_PROSE = re.compile(r"""(?:(?<!\S)@|\{%-? *(?:include|extends) +["'])([\w./~-]*\w)""")
_HOME = re.compile(r"""\$\{?HOME\}?["']?(?=/)""")
_PERMISSION = re.compile(r'"[A-Z]\w+\((?:[^"\\\n]|\\.)*\)"')
"""A rule in an agent's settings, such as "Bash(python app.py)". The agent does not load what it names."""
_VARIABLE = re.compile(r"\$\{?\w+\}?")
_WRITTEN_BY_A_SCRIPT = re.compile(
    r"""(?:(?<![=-])>|\btee\b(?: -a)?|\bmkdir\b(?: -p)?|(?:write|append)File\w*\()"""
    r"""[ ]*(?:"[^"\n]*"|[^\s;|&"])+"""
)
_WRITERS = {"write_text", "write_bytes", "mkdir", "makedirs", "touch", "FileHandler"}


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def shown(path: Path) -> str:
    """The same on another machine, or after the project has moved."""
    for folder, prefix in ((Path.cwd(), ""), (Path.home(), "~/")):
        if folder.name and folder in path.parents:
            return f"{prefix}{path.relative_to(folder)}"
    return str(path)


def watched(roots: Iterable[Path], left_out: Collection[Path] = ()) -> dict[str, str]:
    """The hash of each of the agent's files, by its path."""
    return hashes(own_files(roots, left_out))


def hashes(files: Iterable[Path]) -> dict[str, str]:
    return {storable(shown(file)): file_hash(file) for file in files}


def watched_too(options: Options) -> list[Path]:
    paths = [Path(name).expanduser().absolute() for name in options.seat_watch]
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"--seat-watch: there is no {missing[0]}; name a file or folder of your agent")
    return paths


def own_files(roots: Iterable[Path], left_out: Collection[Path] = ()) -> list[Path]:
    """These files, those in these folders, and what they load. Logs are left out, since they grow."""
    given = [file for root in roots for file in (_files_in(root) if root.is_dir() else [root])]
    files = [file for file in dict.fromkeys(given) if _is_input(file)]
    seen = set(files)
    for file in files:
        for found in _loaded_by(file):
            if found not in seen and _is_input(found) and not any(map(found.is_relative_to, left_out)):
                files.append(found)
            seen.add(found)
    return files


def named_in_home(files: Iterable[Path], home: Path) -> Iterator[Path]:
    """The files that these scripts and settings name as `~/...`, to read or to write."""
    for file in files:
        if file.suffix not in _PROSE:
            words = _WORD.findall(_HOME.sub("~", _text(file)))
            paths = (home / word.lstrip("~/") for word in words if word.startswith("~/") and ".." not in word)
            yield from filter(os.path.isfile, paths)


def _is_input(file: Path) -> bool:
    kept = not file.name.endswith(_OUTPUTS) and not is_case_file(file.name)
    return kept and os.path.isfile(file) and os.access(file, os.R_OK)  # noqa: PTH113 (a long name is no error)


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _NOT_THE_AGENT and name[0] != ".")
        yield from (Path(parent, name) for name in sorted(names) if name[0] != ".")


def _text(file: Path) -> str:
    """Nothing, unless it is source, settings or a prompt."""
    with file.open("rb") as opened:
        content = opened.read(_LARGEST_SOURCE + 1)
    fits = len(content) <= _LARGEST_SOURCE and b"\0" not in content
    return content.decode("utf-8-sig", errors="replace") if fits else ""


def _loaded_by(file: Path) -> Iterator[Path]:
    real = file.resolve()
    if file.name in _MANIFESTS:
        return
    if "node_modules" in real.parts or any(
        real.is_relative_to(place) and not Path.cwd().is_relative_to(place) for place in _NOT_FOLLOWED
    ):
        return
    text = _text(file)
    if file.suffix in _PROSE:
        names = _IMPORT_IN_PROSE.findall(text)
    elif file.suffix == ".py" or re.match(r"#!.*python", text):
        tree = _parsed(text)
        yield from _imports(tree, real)
        names = list(_strings_read(tree))
    else:
        text = _VARIABLE.sub("", _WRITTEN_BY_A_SCRIPT.sub(" ", _HOME.sub("~", _PERMISSION.sub("", text))))
        names = [word for word in _WORD.findall(text) if "." in word or "/" in word]
        for module in re.findall(r"\s-m +([\w.]+)", text):
            yield from _module_files(f"{module}.__main__", [file.parent, Path.cwd()])
    for name in dict.fromkeys(names):
        yield from _named(name, file)


def _named(name: str, file: Path) -> Iterator[Path]:
    """A name may count from the file's own folder, or from any above it in the project."""
    here = Path.cwd()
    bases = [file.parent, *(folder for folder in file.parent.parents if folder.is_relative_to(here)), here]
    if re.fullmatch(r"\*\.\w+", name):
        yield from sorted(found for found in file.parent.glob(name) if found.suffix in _OWN)
    if name in _PROSE:
        yield file.with_suffix(name)
    name = os.path.expanduser(re.sub(r"(?<=/)[^/]*[*{%].*", "", name))  # noqa: PTH111 (Path raises on `~x`)
    places = [Path(name)] * name.startswith("/") + [base / name.lstrip("/") for base in bases]
    for path in dict.fromkeys(Path(os.path.normpath(place)) for place in places):
        if _INSTALLED.intersection(path.parts) - set(file.parts) or path.name in _NOT_THE_AGENT:
            continue
        if os.path.isdir(path):  # noqa: PTH112
            inside = any(base in path.parents for base in bases if base.name and base != Path.home())
            if inside and path not in file.parents and not (path / "pyvenv.cfg").exists():
                held = list(islice(_files_in(path), MAX_FOLDER_FILES + 1))
                yield from (each for each in held if each.suffix in _OWN and len(held) <= MAX_FOLDER_FILES)
        elif path.suffix in _OWN or (path.is_relative_to(here) and os.access(path, os.X_OK)):
            yield path
        if file.suffix in _SCRIPTS and name.startswith("./") | name.startswith("../") and path.name:
            yield from (path.with_suffix(suffix) for suffix in _SCRIPTS)


def _parsed(text: str) -> ast.AST:
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return ast.Module([], [])


def _imports(tree: ast.AST, file: Path) -> Iterator[Path]:
    """Installed packages are left out, but for the one that the file itself is in."""
    top = next((folder for folder in file.parents if not (folder / "__init__.py").exists()), file.parent)
    folders = [
        file.parent,
        top,
        Path.cwd(),
        Path.cwd() / "src",
        *(Path(name).absolute() for name in sys.path),
    ]
    local = [
        folder
        for folder in dict.fromkeys(folders)
        if not _INSTALLED.intersection(folder.parts) and not folder.is_relative_to(Path(os.__file__).parent)
    ]
    own = file.relative_to(top).parts[0]
    for node in ast.walk(tree):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        for alias in node.names:
            name = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
            package = name.partition(".")[0]
            if level := getattr(node, "level", 0):
                yield from _module_files(name, file.parents[level - 1 : level])
            elif package != "explore_micro":
                yield from _module_files(name, [top] if package == own else local)


def _module_files(name: str, folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        for part in name.split("."):
            yield from (folder / f"{part}.py", folder / part / "__init__.py")
            if not os.path.isdir(folder := folder / part):  # noqa: PTH112
                break


def _strings_read(tree: ast.AST) -> Iterator[str]:
    """The strings that may be paths, less those of what the program writes."""
    targets = [part for node in ast.walk(tree) if (path := _written(node)) for part in ast.walk(path)]
    variables = {ast.unparse(path) for node in ast.walk(tree) if (path := _written(node))}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in variables:
            targets += ast.walk(node.value)
    written = set(targets)
    for node in ast.walk(tree):
        text = node.value if isinstance(node, ast.Constant) and node not in written else None
        if isinstance(text, str) and 0 < len(text) < 256 and text.isprintable():
            yield text


def _written(node: ast.AST) -> ast.AST | None:
    """The path to which a call writes."""
    if not isinstance(node, ast.Call):
        return None
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    values = [getattr(each, "value", None) for each in (*node.args, *(word.value for word in node.keywords))]
    opens = name == "open" and any(isinstance(v, str) and re.fullmatch(r"[wax][bt+]*", v) for v in values)
    if not opens and name not in _WRITERS:
        return None
    if isinstance(node.func, ast.Attribute) and ast.unparse(node.func.value) not in ("os", "logging"):
        return node.func.value
    return next(iter(node.args), None)
