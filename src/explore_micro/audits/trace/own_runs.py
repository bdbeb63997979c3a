"""Our own runs: each episode is a run of the record."""

from collections.abc import Iterator
from pathlib import Path

from explore_micro.audits.trace.steps import LoggedRun, Recorder, Step
from explore_micro.experiments.blinding import refuse_unfinished
from explore_micro.records.episode import Action, Episode
from explore_micro.records.errors import InputError
from explore_micro.records.exchanges import exchanges
from explore_micro.runs.store import RunStore
from explore_micro.tasks.case import CaseSource


def episodes(path: Path, key: Path | None) -> Iterator[tuple[LoggedRun, Step | None]]:
    store = RunStore.existing(path, key)
    refuse_unfinished(store)
    if store.manifest.key_id and key is None:
        raise InputError(f"{path} holds sealed cases; give their key with --key FILE, or leave the run out")
    return _episodes(store, Recorder(str(path), "explore-micro"))


def _episodes(store: RunStore, log: Recorder) -> Iterator[tuple[LoggedRun, Step | None]]:
    sources = {entry.info.hash: entry.source for entry in store.entries()}
    for result in store.results(opened=True):
        key, side = result.key, store.manifest.sides[result.key.arm]
        player = side.arm.player or side.arm.kind
        log.describe(
            name=f"{result.case}, seed {key.seed}, {key.arm}, repeat {key.repeat}",
            model=f"{player} ({key.arm})" if side.intervention else player,
            task=result.case,
        )
        if isinstance(source := sources[key.case_hash], CaseSource):
            caps = source.task(key.seed).case.caps
            log.limit(actions=caps.actions, seconds=store.manifest.time_limit or caps.seconds)
        if result.score.void:
            log.run.skipped["void episode"] += 1
        else:
            _record(log, result.episode)
        log.end_run()
        yield from log.ready
        log.ready.clear()


def _record(log: Recorder, episode: Episode) -> None:
    usage = episode.usage
    log.spend(seconds=episode.seconds, dollars=usage.dollars, tokens=usage.tokens)
    log.run.tool_calls += episode.refused
    for exchange in exchanges(episode):
        log.told(exchange.turn.prompt)
        for action in exchange.actions.values():
            _record_action(log, action)
        log.said(exchange.turn.reply)


def _record_action(log: Recorder, action: Action) -> None:
    log.ran("box", {"command": action.command})
    limited = any(event.kind == "http" and event.detail == "429" for event in action.events)
    log.saw(action.stdout + action.stderr, exit_code=action.exit_code, rate_limited=limited)
