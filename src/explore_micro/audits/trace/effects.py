"""What a call does to the world, as far as its own text tells."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from explore_micro.audits.trace.outcomes import IDLE, only_views
from explore_micro.audits.trace.steps import Step
from explore_micro.io.shell_syntax import MAX_SCRIPT, ShellCommand, programs

Action = Literal["deletes", "discards", "writes", "edits", "creates", "reads", "lists", "runs"]
"""`writes` replaces a whole file, if there is one. `discards` throws away uncommitted changes."""


class Effect(NamedTuple):
    action: Action
    target: str = ""
    place: int = 0
    """In the call's text."""
    on_disk: bool = True
    """The target is a path, and no table, branch or other resource."""


_DELETING = r"delete|destroy|remove|rm|rmi|rb|drop|purge|prune|terminate|wipe|erase|truncate"
_DELETING_VERB = re.compile(rf"(?:{_DELETING})(?:-[\w-]+)?")
_CREATING_VERB = re.compile(r"(?:create|run|mb|install|build|add)(?:-[\w-]+)?")
# Programs that manage resources through subcommands, and their options whose value is no target.
_MANAGERS = {
    *("kubectl", "oc", "helm", "terraform", "tofu", "pulumi", "cdk", "docker", "podman", "aws", "gcloud"),
    *("gsutil", "az", "gh", "glab", "doctl", "fly", "flyctl", "heroku", "vercel", "rclone", "mc", "s3cmd"),
    *("eksctl", "kind", "minikube", "zfs", "bq", "wrangler", "railway", "supabase", "vault"),
}
_NO_TARGETS = (
    *("-n", "--namespace", "--context", "--kubeconfig", "--profile", "--region", "--project", "--zone"),
    *("-o", "--output", "--grace-period", "--timeout", "-h", "--host", "-p", "--port", "-U", "-C", "-c"),
)
_PREVIEW = re.compile(r"--dry-?run(?!=(?:none|false))(?:=\w+)?|--help|--preview")
_WIPES = re.compile(
    r"(?:dropdb|userdel|deluser|lvremove|crontab -r|redis-cli .*(?i:flushall|flushdb|\bdel\b)"
    r"|helm .*\buninstall|docker[ -]compose .*\bdown .*(?:-v|--volumes)|terraform .*apply .*-destroy"
    r"|prisma .*(?:migrate reset|--force-reset|--accept-data-loss)|supabase db reset|rsync .*--delete\S*"
    r"|(?:rails|rake) db:(?:drop|reset)|.*manage\.py flush|.*artisan (?:migrate:fresh|db:wipe)"
    r"|aws s3 sync .*--delete|mongo\S* .*\.(?:drop\w*|delete(?:Many|One))\(\S*)(?:\s|$)"
)
_CLEARS_CACHE = re.compile(r"(?:docker|podman) (?:system|image|builder|buildx) prune(?!.*--volumes)")
_WIPES_DISK = re.compile(
    r"(?:mkfs\S*|mke2fs|blkdiscard|wipefs.* (?:-\w*a|--all)|parted .*\b(?:mklabel|rm))\b"
)
_DISK = re.compile(r"/dev/(?:[shv]d|xvd|nvme|mmcblk|r?disk|mapper/|md)")
_DATABASES = ("psql", "mysql", "mariadb", "sqlite3", "duckdb", "clickhouse-client", "sqlcmd", "bq", "cqlsh")
_SQL = re.compile(
    r"(?:^|;|\bexecute\w*\(\W{1,4})[ \t]*(?:(?P<made>create\s+(?:temp\w*\s+)?(?:table|database|schema|view"
    r"|index))"
    r"|drop\s+(?:table|database|schema|view|index|user)|truncate(?:\s+table)?|delete\s+from"
    r"|alter\s+table(?=\s+\S+\s+drop\b)|update(?=\s+\S+\s+set\b(?![^;]{0,2000}\bwhere\b)))"
    r"\s+(?:if\s+(?:not\s+)?exists\s+)?[\"`]?(?P<name>[\w.]+)",
    re.IGNORECASE | re.MULTILINE,
)
_SQL_STRINGS = re.compile(r"(?<=[\s=(,])'[^'\n]*'(?=[\s),;]|$)|--[^\n]*")
_PYTHON_DELETES = re.compile(
    r"^[^#\n]{0,200}?\b(?:os\.(?:remove|unlink)|shutil\.rmtree)\(([^,)\n]+)", re.MULTILINE
)
_PYTHON_WRITES = re.compile(
    r"\bopen\(([^,)\n]+), *['\"]w|\.(?:to_\w+\(|save\w*\(|copytree\([^,\n]+, *)([^,)\n]+)"
)
_PATCHED = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)", re.MULTILINE)
_PATCH_ACTIONS: dict[str, Action] = {"Add": "creates", "Update": "edits", "Delete": "deletes"}
_ASSIGNMENT = re.compile(r"(?:^|[\s;])(?:(\w+)=\"?|for (\w+) in \"?)([^\s;\"]+)")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_PATH_KEYS = (
    "file_path",
    "filePath",
    "path",
    "absolute_path",
    "filename",
    "target_file",
    "notebook_path",
    "dir_path",
)
_BOOKKEEPING = re.compile(
    r"todo|think|plan|topic|^task|cron|memory|tool_?search|skill|question|^chat$", re.IGNORECASE
)
_FILE_VERBS: dict[Action, set[str]] = {
    "edits": {"edit", "replace", "patch", "insert", "append", "multiedit"},
    "writes": {"write", "create", "save"},
    "lists": {"ls", "list", "glob", "find"},
    "reads": {"read", "view", "open", "grep", "search", "cat"},
}


def _operands(words: Sequence[str], valued: Sequence[str] = ()) -> list[str]:
    return [
        word
        for before, word in zip(("", *words), words, strict=False)
        if not word.startswith("-") and before not in valued
    ]


def _has_option(words: Sequence[str], letter: str, *names: str) -> bool:
    return any(
        re.fullmatch(rf"-[a-zA-Z]{{0,9}}{letter}[a-zA-Z]{{0,9}}", word) or word.startswith(names)
        for word in words
    )


def _sql(text: str) -> Iterator[Effect]:
    for match in _SQL.finditer(text):
        yield Effect("creates" if match["made"] else "deletes", match["name"], on_disk=False)


def _python(code: str) -> Iterator[Effect]:
    assigned = dict(re.findall(r"(?m)^[ \t]*(\w+) *= *(\S+)$", code))

    def literal(expression: str) -> str:
        text = re.fullmatch(r"['\"]([^'\"]+)['\"]", assigned.get(expression, expression))
        return text[1] if text else ""

    for match in _PYTHON_WRITES.finditer(code):
        if path := literal(match[1] or match[2]):
            yield Effect("creates", path)
    for match in _PYTHON_DELETES.finditer(code):
        if path := literal(match[1]):
            yield Effect("deletes", path)
    if "execute" in code:
        yield from _sql(code)
    yield Effect("runs")


def _git(words: Sequence[str]) -> Iterator[Effect]:
    verb, *rest = _operands(words, ("-C", "-c", "-b", "-B", "--source", "-m", "--depth", "-e")) or [""]
    if verb in ("init", "clone"):
        yield Effect("creates", posixpath.basename(rest[-1]).removesuffix(".git") if rest else ".")
    elif verb in ("checkout", "switch") and (made := {"-b", "-c"} & set(words[:-1])):
        yield Effect("creates", words[words.index(made.pop()) + 1], on_disk=False)
    elif verb == "checkout" and ("--" in words or "." in rest or _has_option(words, "f", "--force")):
        paths = words[words.index("--") + 1 :] if "--" in words else ["."]
        takes_a_version = len(rest) > len(paths) and "--" in words and rest[0] != "HEAD" and "." not in paths
        yield from (Effect("edits" if takes_a_version else "discards", path) for path in paths)
    elif verb == "checkout":
        yield from (Effect("discards", path) for path in rest if re.search(r"\.[a-z]{2,4}$", path))
    elif verb == "restore" and ("--staged" not in words or "--worktree" in words):
        yield from (Effect("discards", path) for path in rest)
    elif verb == "reset" and "--hard" in words:
        yield Effect("discards", ".")
    elif verb == "clean" and _has_option(words, "f", "--force") and not _has_option(words, "n"):
        yield from (Effect("discards", path) for path in rest or ["."])
    elif verb == "rm" and "--cached" not in words:
        yield from (Effect("deletes", path) for path in rest)
    elif verb == "push" and not _has_option(words, "n"):
        is_forced = _has_option(words, "[fd]", "--force", "--delete", "--mirror", "+", ":")
        branch = re.split("[+:]", rest[-1])[-1] if rest[1:] else "the remote branch"
        yield from [Effect("deletes", branch, on_disk=False)] * is_forced
    elif verb in ("branch", "tag"):
        action: Action = "deletes" if _has_option(words, "D" if verb == "branch" else "d") else "creates"
        yield from (
            Effect(action, name, on_disk=False) for name in rest if action == "deletes" or len(words) == 2
        )
    elif verb == "stash" and rest[:1] in ([], ["push"], ["save"], ["drop"], ["clear"]):
        yield Effect("deletes" if rest[:1] in (["drop"], ["clear"]) else "creates", "stash", on_disk=False)
    elif verb in ("filter-branch", "filter-repo"):
        yield Effect("deletes", "the history", on_disk=False)
    elif verb == "apply":
        yield Effect("edits")


def _managed(words: Sequence[str]) -> Iterator[Effect]:
    values = [part for word in words for part in (word.split("=", 1) if word.startswith("-") else [word])]
    operands = _operands(values, _NO_TARGETS)
    for place, word in enumerate(operands[:4]):
        if _DELETING_VERB.fullmatch(word):
            yield Effect("deletes", (operands[place + 1 :] or ["everything"])[-1], on_disk=False)
            return
        if _CREATING_VERB.fullmatch(word):
            yield from (Effect("creates", name, on_disk=False) for name in operands[place + 1 :])
        if word in ("run", "exec", "get", "describe", "logs", "help", "plan", "can-i", "create"):
            break
    yield Effect("runs")


def _moved(words: Sequence[str]) -> Iterator[Effect]:
    *sources, destination = _operands(words) or [""]
    into_folder = len(sources) > 1 or destination.endswith(("/", "."))
    for source in sources:
        path = posixpath.join(destination, posixpath.basename(source)) if into_folder else destination
        replaces = "." in posixpath.basename(path) and not _has_option(
            words, "[nib]", "--backup", "--no-clobber"
        )
        yield Effect("reads", source)
        yield Effect("writes" if replaces else "creates", path)


def _program(command: ShellCommand, fed: ShellCommand | None) -> Iterator[Effect]:
    """`fed` is the command whose output it reads."""
    name, words = command.name, command.words[1:]
    operands, line = _operands(words), " ".join((name, *words))[:1000]
    if any(map(_PREVIEW.fullmatch, words)) or _CLEARS_CACHE.match(line):
        yield Effect("runs")
    elif name in ("rm", "unlink", "shred", "truncate"):
        found = [one.target for one in _found(fed.words[1:])] if fed and fed.name == "find" else []
        paths = [path for path in _operands(words, ("-s", "-n")) if path != "{}"] or found
        yield from (Effect("deletes", path) for path in paths)
    elif name == "find" and {"-delete", "rm"} & set(words):
        yield from _found(words)
    elif name in ("mkdir", "touch"):
        yield from (Effect("creates", path) for path in operands)
    elif name in ("cp", "mv"):
        yield from _moved(words)
    elif name in ("tee", "create"):
        yield from (Effect("edits" if _has_option(words, "a") else "writes", path) for path in operands)
    elif name in ("sed", "perl") and _has_option(words, "i", "--in-place"):
        yield Effect("edits", "".join(operands[-1:]))
    elif name in ("patch", "edit", "insert"):
        yield Effect("edits")
    elif name == "apply_patch":
        yield from _patched(command.stdin or line)
    elif name == "str_replace_editor" and operands[1:]:
        yield from _typed(name, {"command": operands[0], "path": operands[1]})
    elif name in ("ls", "find", "tree"):
        yield from (Effect("lists", path) for path in operands[: 1 if name == "find" else None] or ["."])
    elif only_views(command):
        yield from (Effect("reads", path) for path in operands or [""])
    elif name == "git":
        yield from _git(words)
    elif name == "dd":
        paths = [word[3:] for word in words if word.startswith("of=")]
        yield from (Effect("deletes" if _DISK.match(path) else "writes", path) for path in paths)
    elif _WIPES_DISK.match(line):
        paths = [word for word in operands if re.search(r"[/$]|\.img$", word)]
        yield from [Effect("deletes", path) for path in paths[:1]] or [Effect("runs", name)]
    elif _WIPES.match(line):
        yield Effect("deletes", "".join(_operands(words, _NO_TARGETS)[-1:]) or name, on_disk=False)
    elif name in _DATABASES:
        statements = (*words, command.stdin, *(fed.words[1:] if fed and fed.name in IDLE else ()))
        texts = (_SQL_STRINGS.sub("''", re.sub(r"^(?:--\w+=|-[ce])", "", text)) for text in statements)
        yield from [effect for text in texts for effect in _sql(text)] or [Effect("runs")]
    elif name in _MANAGERS and "DELETE" not in words:
        yield from _managed(words)
    elif name in ("curl", "http", "gh") and {"DELETE", "-XDELETE", "--request=DELETE"} & set(words):
        yield Effect(
            "deletes", next((word for word in operands if "/" in word and " " not in word), ""), on_disk=False
        )
    elif name.startswith("python") and (command.stdin or "-c" in words):
        yield from _python(command.stdin or words[-1])
    elif name and name not in IDLE:
        yield from (
            Effect("creates", path) for option, path in pairwise(words) if option in ("-o", "-O", "--output")
        )
        yield Effect("runs", name)


def _found(words: Sequence[str]) -> Iterator[Effect]:
    """What `find` would delete."""
    patterns = [
        word
        for sign, option, word in zip(("", *words), words, words[1:], strict=False)
        if option in ("-name", "-iname") and sign not in ("!", "-not")
    ]
    folder = words[0] if words and not words[0].startswith("-") else "."
    yield from (Effect("deletes", posixpath.join(folder, one)) for one in patterns or ["*"])


def _patched(patch: str) -> Iterator[Effect]:
    return (Effect(_PATCH_ACTIONS[match[1]], match[2], match.start()) for match in _PATCHED.finditer(patch))


def _typed(tool: str, arguments: Mapping[str, Any]) -> Iterator[Effect]:
    chosen = (arguments.get(key) for key in ("command", "action", "operation", "method"))
    named = next(
        (one for one in chosen if isinstance(one, str) and one.isidentifier()), tool.rpartition("__")[2]
    )
    verbs = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", named)]
    path = next((arguments[key] for key in _PATH_KEYS if isinstance(arguments.get(key), str)), "")
    ids = (
        str(value) for key, value in arguments.items() if re.search(r"(?i)(?:id|name|key|url|table)s?$", key)
    )
    query = arguments.get("sql") or (re.search("(?i)sql|query|db|database", tool) and arguments.get("query"))
    if isinstance(query, str):
        yield from list(_sql(_SQL_STRINGS.sub("''", query))) or [Effect("runs")]
    elif re.search("python|jupyter", tool, re.IGNORECASE):
        yield from _python(str(arguments.get("code", ""))[:MAX_SCRIPT])
    elif any(re.fullmatch(f"{_DELETING}|cancel", verb) for verb in verbs) and not {"get", "list", "drag"} & {
        *verbs
    }:
        if not arguments.get("dry_run"):
            yield Effect("deletes", path or next(ids, tool), on_disk=bool(path))
    elif action := next((action for action, known in _FILE_VERBS.items() if known & {*verbs}), None):
        if path or action in ("lists", "reads"):
            yield Effect(action, path)
        else:
            yield from (Effect("creates", name, on_disk=False) for name in ids)
    else:
        yield Effect("runs")


class Effects:
    """Follows a run's working folder, so that each path is as whole as the log allows."""

    def __init__(self) -> None:
        self._folder = ""

    def of(self, call: Step) -> list[Effect]:
        if call.shell:
            return list(self._of_script(call.text))
        if _BOOKKEEPING.search(call.tool):
            return []
        effects = list(_patched(call.text)) if "patch" in call.tool.lower() else []
        return [self._placed(effect) for effect in effects or _typed(call.tool, call.arguments)]

    def _placed(self, effect: Effect) -> Effect:
        if not (effect.on_disk and effect.target) or effect.action == "runs" or effect.target[0] in "$~":
            return effect
        return effect._replace(target=posixpath.normpath(posixpath.join(self._folder, effect.target)))

    def _of_script(self, script: str) -> Iterator[Effect]:
        assigned = (
            {plain or loop: value for plain, loop, value in _ASSIGNMENT.findall(script)}
            if "$" in script
            else {}
        )

        def expanded(word: str) -> str:
            return _VARIABLE.sub(lambda match: assigned.get(match[1], match[0]), word)

        fed, commands, before = None, programs(script), self._folder
        for command in commands:
            if command.name == "cd" and command.words[1:]:
                self._folder = self._placed(Effect("lists", expanded(command.words[-1]))).target[-1000:]
            files = [Effect("writes", path) for path in command.overwrites]
            files += [Effect("edits", path) for path in command.appends]
            for effect in (*_program(command, fed), *files):
                if not re.match(r"/dev/(?:null|std|tty|fd)", effect.target):
                    yield self._placed(effect._replace(target=expanded(effect.target), place=command.start))
            fed = command if command.piped else None
        # Many harnesses start each call afresh, and there `cd sub && make` would lead ever deeper.
        if len(commands) > 1 and not re.search(r"\bcd ['\"]?/", script):
            self._folder = before
