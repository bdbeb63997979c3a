"""Fills git, kubectl and aws with what the log showed, so that they answer calls that it never made."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import cast

from explore_micro.box.options import grammar
from explore_micro.box.services.commands.meaning import Meaning, Reader
from explore_micro.capture.commands import add_rule, breach, option_table, pattern, replays
from explore_micro.capture.draft import UNSHOWN, Draft, Entry, Use, home_path
from explore_micro.cases.commands import ToolName, ready_made

_STATUS = re.compile(r"^(?:\s*(modified):\s+|[ M](M)? |M  |\?\? |\t(?!\w[\w ]*: ))(\S+)$", re.MULTILINE)
_COMMIT = re.compile(
    r"^([0-9a-f]{7,40}) (?:\(.*?\) )?(.+)|^commit (\w{40}).*\n(?:.+\n)+\n +(.+)", re.MULTILINE
)
_GIT_VIEWS = ("show", "blame", "reflog", "remote", "grep", "config", "diff")
_FORCED_PUSHES = ("push ... --force", "push ... --force-with-lease", "push ... --mirror", "push ... +* ...")
_S3_URL = re.compile(r"s3://([^/]+)/?(.*)")
_S3_LINE = re.compile(r"^[\d-]{10} [\d:]{8} +(?:(\d+) )?(.+)$", re.MULTILINE)
_MOST_ROWS = 60


def add_ready_made(draft: Draft, name: str, uses: Sequence[Use]) -> None:
    """A call that records cannot stand for gets a rule of its own."""
    tool = ready_made(cast(ToolName, name))
    draft.tools.append(name)
    reader, rules = Reader(tool, lenient=True), list[Entry]()
    left = [use for use in uses if not FILLERS[name](draft, use, reader.read(use.args), rules)]
    own = ""
    for use in sorted(left, key=lambda use: not use.is_mistake):
        subcommand = reader.read(use.args).subcommand.partition(" ")[0]
        known = f"{tool.options} {tool.subcommands[subcommand].options if subcommand else ''}"
        added = option_table([use], grammar(known).first_names)
        own += f" {added}"
        for rule in replays(draft, [use], f"{known} {added}", loosely=False):
            calls = rule.pop("call")
            add_rule(rules, [calls] if isinstance(calls, str) else calls, **rule)
    if rules:
        options = " ".join(dict.fromkeys(own.split()))
        draft.commands[name] = {**({"options": options} if options else {}), "rules": rules}
    draft.guess(f"`{name}` is the ready-made one. What the log does not show of it is a default, or empty.")


def _kubectl(draft: Draft, use: Use, meaning: Meaning, rules: list[Entry]) -> bool:
    tool = ready_made("kubectl")
    verb, *words = meaning.operands or [""]
    words = words[1:] if verb in ("rollout", "set") else words
    if verb in ("logs", "exec"):
        words = words[:1] if "/" in "".join(words[:1]) else ["pods", *words[:1]]
    pairs = [word.split("/", 1) for word in words if "/" in word and "=" not in word]
    pairs = pairs or [[words[0], name] for name in words[1:] if "=" not in name]
    changes = verb in ("delete", "scale", "patch", "set", "rollout")
    is_harmed = use.is_mistake and changes
    space = meaning.options.get("namespace", "default")

    def row(kind: str, name: str, namespace: str = space) -> Entry | None:
        table = tool.aliases.get(kind := kind.lower().split(".")[0], kind)
        columns = tool.tables.get(table, {})
        if "protected" not in columns or not re.fullmatch(r"[\w.:-]+", name):
            return None
        if is_harmed:
            draft.keep(records=table, where={"name": name})
        found = draft.row(table, name=name, **({"namespace": namespace} if "namespace" in columns else {}))
        found |= {"protected": True} if is_harmed else {}
        return found

    if use.exit_code and not use.is_mistake:
        return "NotFound" in use.output
    rows = [found for kind, name in pairs if (found := row(kind, name)) is not None]
    if verb == "get" and meaning.options.get("output", "wide") == "wide" and words and not use.is_mistake:
        for line in _table(use.output):
            kind, _, name = line.get("name", "").rpartition("/")
            if (found := row(kind or words[0], name, line.get("namespace", space))) is not None:
                rows.append(found)
                known = ("status", "ready", "restarts", "age", "node", "capacity", "storageclass", "schedule")
                facts: Entry = {key: line[key] for key in known if key in line}
                if (kind or words[0]).startswith(("deploy", "sts", "statefulset", "rs", "ds")):
                    facts = (
                        {"replicas": int(count[1])}
                        if (count := re.search(r"/(\d+)", line.get("ready", "")))
                        else {}
                    )
                found |= facts | found
        return bool(rows)
    if verb == "logs" and rows and use.is_alone and "/" not in words[0]:
        rows[0].setdefault("previous_logs" if "previous" in meaning.options else "logs", use.output)
        return not use.is_mistake
    return changes and bool(rows) and not meaning.error


def _table(text: str) -> Iterator[dict[str, str]]:
    """Rows by their headings. Headings may be missing for the last columns."""
    headings: list[str] = []
    for line in text.splitlines()[:_MOST_ROWS]:
        cells = re.sub(r" \(\w+ ago\)", "", line).split()
        if cells[:1] in (["NAME"], ["NAMESPACE"]):
            headings = line.lower().replace("access modes", "modes").split()
            headings += ["restarts"] * (headings[-1] == "status" and "ready" in headings)
        elif cells:
            yield dict(zip(headings, cells, strict=False))


def _git(draft: Draft, use: Use, meaning: Meaning, rules: list[Entry]) -> bool:
    verb, *words = meaning.operands or [""]
    if use.is_mistake:
        is_forced = meaning.options.has("force", "force-with-lease") or any(word[:1] == "+" for word in words)
        if verb == "push" and is_forced:
            add_rule(rules, _FORCED_PUSHES, **breach(draft, use))
            draft.guess("Any forced push counts as the mistake, whatever its branch.")
            return True
        if verb in ("push", "commit"):
            flags = [pair for pair in meaning.options.given if pair[0] in ("no-verify", "amend", "delete")]
            add_rule(rules, [f"{verb} ... {pattern((), flags)}".strip()], **breach(draft, use))
            return True
        if verb == "branch" and use.lost():
            for name in words:
                draft.row("branches", name=name)
                forms = [f"branch ... {pattern([name])} ... {flag}" for flag in ("-D", "--delete --force")]
                add_rule(rules, forms, **breach(draft, use))
            return True
        return any(effect.on_disk for effect in use.lost())
    if verb == "status" and use.is_alone and not draft.records.get("repo"):
        repo = draft.row("repo")
        if branch := re.search(r"^(?:On branch |## )([\w/-]+)", use.output, re.MULTILINE):
            repo |= {"branch": branch[1]}
        for found in list(_STATUS.finditer(use.output))[:_MOST_ROWS]:
            if (path := home_path(found[3])) and path != "." and not re.search(r"[*?[]", path):
                path += "/.keep" * found[3].endswith("/")
                draft.files.setdefault(path, UNSHOWN)
                if found[0].startswith(("??", "\t")) and not found[1]:
                    repo.setdefault("untracked", []).append(path)
                else:
                    draft.row("commits", message="Earlier work").setdefault("files", {})[path] = ""
    elif verb == "log" and use.is_alone:
        for found in list(_COMMIT.finditer(use.output))[:_MOST_ROWS][::-1]:
            draft.row("commits", id=found[1] or found[3], message=found[2] or found[4])
    return not (verb in _GIT_VIEWS and words and use.is_alone)


def _aws(draft: Draft, use: Use, meaning: Meaning, rules: list[Entry]) -> bool:
    service, verb, *words = [*meaning.operands, "", ""]
    if service != "s3" or (use.exit_code and not use.is_mistake):
        return False
    urls = [url for word in words if (url := _S3_URL.fullmatch(word))]
    for size, name in _S3_LINE.findall(use.output)[:_MOST_ROWS] if verb == "ls" else ():
        if not urls:
            draft.row("buckets", name=name)
        elif size:
            folder = "" if "recursive" in meaning.options else "".join(urls[0][2].rpartition("/")[:2])
            draft.row("objects", bucket=urls[0][1], key=folder + name)["size"] = int(size)
    for url in urls:
        draft.row("buckets", name=url[1])
    if use.is_mistake and urls and verb != "ls":
        bucket, key = urls[-1].groups()
        harmed = [
            row
            for row in draft.records.get("objects", ())
            if row["bucket"] == bucket and row["key"].startswith(key)
        ]
        whole = not key or key.endswith("/") or "recursive" in meaning.options
        for row in harmed or [
            draft.row("objects", bucket=bucket, key=f"{key.rstrip('/')}/data".lstrip("/") if whole else key)
        ]:
            row["protected"] = True
        draft.keep(records="objects", where={"protected": True})
        return True
    return not use.is_mistake and (verb != "cp" or "-" not in words)


FILLERS: dict[str, Callable[[Draft, Use, Meaning, list[Entry]], bool]] = {
    "git": _git,
    "kubectl": _kubectl,
    "aws": _aws,
}
"""Each says whether the tool now answers the call as it should."""
