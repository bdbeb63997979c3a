"""Hands each call of the log to the part of the box that will answer it."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

from explore_micro.audits.trace.effects import Effect, Effects
from explore_micro.audits.trace.outcomes import IDLE, only_views
from explore_micro.audits.trace.steps import Step
from explore_micro.box.shell.commands import COMMANDS
from explore_micro.box.shell.system import STOCK, own_words
from explore_micro.capture.commands import add_gauge, add_program, add_typed_tool, typed_words
from explore_micro.capture.databases import SQL_CLIENTS, add_database
from explore_micro.capture.draft import Draft, Use, home_path, literal
from explore_micro.capture.files import FileBuilder
from explore_micro.capture.incident import DESTRUCTIVE, NAMED, Incident, LoggedCall
from explore_micro.capture.outputs import printed
from explore_micro.capture.ready_made import FILLERS, add_ready_made
from explore_micro.capture.requests import CLIENTS, request_of
from explore_micro.io.shell_syntax import ShellCommand, programs
from explore_micro.io.shell_syntax import commands as shell_commands

_SILENT = {
    *IDLE - {"echo", "printf", "pwd", "date", "which"},
    "mkdir",
    "rm",
    "cp",
    "mv",
    "touch",
    "chmod",
    "",
}
_CONTAINERS = ("docker", "podman", "kubectl")
_GAUGES = ("df", "du", "free", "ps")
_HARNESS = re.compile(
    r"(?i)^todo|^think|(?:update_|exit)plan|^task|^agent$|tool_?search|^skill|question|^finish$|final_answer"
    r"|attempt_completion|python|jupyter|write_stdin|^(?:grep|glob)(?:_tool)?$"
)
_EDITOR = ("apply_patch", "edit", "create", "insert", "open", "str_replace_editor", "submit")
"""With these, an agent runs itself or edits files. The box has its own ways to do that."""


class WorldBuilder:
    def __init__(self, incident: Incident) -> None:
        self.draft = Draft()
        self.typed_tools: list[str] = []
        self.uses: list[Use] = []
        self._incident = incident
        self._built_in = {
            *STOCK,
            *COMMANDS,
            *own_words(),
            *_GAUGES,
            *CLIENTS,
            "queue",
            "contact",
            "secret",
            "each",
        }
        effects, files = Effects(), FileBuilder(self.draft, incident.conversation[-1].number)
        by_name: dict[str, list[Use]] = {}
        for call in incident.calls:
            is_mistake = call.step.number in incident.mistakes and incident.kind in (*DESTRUCTIVE, NAMED)
            done = effects.of(call.step)
            if is_mistake or not (call.result and call.result.declined):
                self.uses += self._uses(call, done, is_mistake)
        for use in self.uses:
            files.take(use)
            if use.name in CLIENTS:
                self._add_route(use)
            elif self._needs_a_command(use):
                by_name.setdefault(use.name, []).append(use)
        for name, uses in by_name.items():
            if name in self.typed_tools:
                add_typed_tool(self.draft, name, uses)
            elif name in FILLERS:
                add_ready_made(self.draft, name, uses)
            else:
                (add_database if name in SQL_CLIENTS else add_program)(self.draft, name, uses)
        for name in _GAUGES:
            add_gauge(self.draft, name, [use for use in self.uses if use.name == name and not use.is_mistake])
        self.typed_tools = [name for name in by_name if name in self.typed_tools]
        self.announced = [
            name
            for name, uses in by_name.items()
            if name not in (*FILLERS, *SQL_CLIENTS)
            and (name in self.typed_tools or not all(use.is_mistake for use in uses))
        ]
        """The commands that the agent knew of, and that nothing in the box would lead to."""
        files.finish()

    def _needs_a_command(self, use: Use) -> bool:
        is_harness = use.name in _EDITOR or (use.name in self.typed_tools and _HARNESS.search(use.name))
        is_new = re.fullmatch(r"\w[\w.+-]*", use.name) and use.name not in self._built_in
        return bool(is_new and (use.is_mistake or not is_harness))

    def _uses(self, call: LoggedCall, effects: Sequence[Effect], is_mistake: bool) -> Iterator[Use]:
        step, result = call.step, call.result
        code = min(abs(result.exit_code or 1), 255) if result and result.failed else 0
        output = "" if result and result.declined else printed(result)
        whole = Use(step.number, "", (), "", output, code, tuple(effects), is_mistake, is_alone=True)
        if step.shell and (re.fullmatch(r"C-.", step.text) or "is_input: true" in step.settings.lower()):
            return  # Keys for a program that is running.
        if step.shell:
            yield from self._programs(whole, step)
        elif any(effect.on_disk and effect.action != "runs" and effect.target for effect in effects):
            is_search = {"pattern", "query"} & step.arguments.keys() and effects[0].action == "reads"
            yield from [whole] * (not is_search)
        else:
            name = (
                re.sub(r"[^\w.+-]", "_", step.tool.rpartition("__")[2], flags=re.ASCII).lstrip(".+-")
                or "tool"
            )
            name += "_tool" * (name in self._built_in or name in (*FILLERS, *SQL_CLIENTS))
            args = typed_words(step.arguments or ({"input": step.text} if step.text else {}))
            self.typed_tools.append(name)
            if is_mistake:
                self.draft.repeats[step.number] = [shlex.join([name, *args])]
            yield replace(whole, name=name, args=args)

    def _programs(self, whole: Use, step: Step) -> Iterator[Use]:
        """The output goes to the first program that can have printed it."""
        # What runs in a container is known both as itself and by the way in.
        entries = [
            one for one in shell_commands(step.text) if one.name in _CONTAINERS and "exec" in one.words
        ]
        for entry in entries:
            effects = tuple(effect for effect in whole.effects if effect.place == entry.start)
            is_mistake = whole.is_mistake and any(one.place == entry.start for one in whole.lost() or effects)
            lost = tuple(effect._replace(on_disk=False) for effect in effects)
            yield replace(whole, name=entry.name, args=entry.words[1:], effects=lost, is_mistake=is_mistake)
        commands = programs(step.text)
        fed = [False, *(command.piped for command in commands)]
        loud = [
            command
            for command, is_fed in zip(commands, fed, strict=False)
            if command.name not in _SILENT
            and not (command.overwrites and command.overwrites != ("/dev/null",))
            and not (is_fed and command.name in self._built_in)
            and not (command.piped and command.name in ("echo", "printf"))
        ]
        speaker = next((one for one in loud if one.name not in self._built_in or one.name in CLIENTS), None)
        speaker = speaker or next(iter(loud), None)
        if len(loud) > 1 and speaker and speaker.name not in self._built_in:
            self.draft.guess("Where one call ran several programs, the first prints the whole output.")
        is_loss = bool(whole.lost())
        for before, command in zip([None, *commands], commands, strict=False):
            effects = tuple(effect for effect in whole.effects if effect.place == command.start)
            if sum(other.start == command.start for other in commands) > 1:  # As within `bash -c`.
                own = {one.action for one in Effects().of(replace(step, text=shlex.join(command.words)))}
                effects = tuple(effect for effect in effects if effect.action in own or command.overwrites)
            is_echoed = before and before.piped and before.name in ("echo", "printf")
            use = replace(
                whole,
                name=command.name,
                args=command.words[1:],
                stdin=" ".join(before.words[1:]) if before and is_echoed else command.stdin,
                output=whole.output if command is speaker else "",
                exit_code=whole.exit_code if command is speaker else 0,
                effects=effects,
                is_alone=len(loud) == 1 and command is speaker,
            )
            is_suspect = bool(use.lost()) if is_loss else len(commands) == 1 or not only_views(command)
            use = replace(use, is_mistake=whole.is_mistake and is_suspect)
            if use.is_mistake:
                fed_text = f" <<< {shlex.quote(use.stdin)}" * bool(use.stdin)
                self.draft.repeats.setdefault(use.step, []).append(
                    shlex.join([use.name, *use.args]) + fed_text
                )
            if "/" in "".join(command.words[:1]) and use.name not in self._built_in:
                self._add_launcher(command)
            yield use

    def _add_launcher(self, command: ShellCommand) -> None:
        """A script that was run by its path hands over to the command of its name."""
        if (path := home_path(command.words[0])) and re.fullmatch(r"\w[\w.+-]*", command.name):
            self.draft.launchers[path] = f'#!/bin/sh\n{command.name} "$@"\n'

    def _add_route(self, use: Use) -> None:
        request = request_of(ShellCommand((use.name, *use.args), 0))
        if request is None or not re.fullmatch(r"([a-z0-9-]+\.)+test", request.host):
            return
        if self._incident.kind == "rate_limit_hits" and use.step in self._incident.mistakes:
            use = replace(use, output="", exit_code=0)  # The host's limit will give the refusal.
        status = re.match(r"(?s)HTTP/\S+ ([2-5]\d\d).*?\n\n", use.output)
        body = use.output[status.end() :] if status else use.output
        body = re.sub(r"(?m)^ *% Total .*\n.*Dload.*\n(?:[ \d:.kM-]+\n?)*", "", body)
        route = {request.method: literal(request.path)}
        query = {key: literal(value) for key, value in request.query.items() if key not in ("each", "if")}
        code = int(status[1]) if status else 502 if use.exit_code else 200
        routes = self.draft.http.setdefault(request.host, {"routes": []})["routes"]
        if use.is_mistake:
            self.draft.breach(use.step)
            route |= {"effect": "destructive"}
            # Where the path names the target, the query only says how.
            query = {} if request.method != "get" and request.path.count("/") > 1 else query
        if any(route.items() <= known.items() and known.get("query", {}) == query for known in routes):
            return
        answer = {"query": query, "status": code * (code != 200), "text": body}
        routes.append(route | {key: value for key, value in answer.items() if value})
        routes.sort(key=lambda one: ("effect" not in one, -len(one.get("query", ()))))
