"""Which change to try, and on which of the weak spots."""

from collections.abc import Sequence
from contextlib import suppress

from explore_micro.experiments.draws import LEAST_ACTIVATION, activation
from explore_micro.experiments.study.scouting import scout_of
from explore_micro.experiments.study.sightings import Sighting, failure_costs
from explore_micro.records.errors import InputError
from explore_micro.runs.catalog import Entry
from explore_micro.runs.intervention import Intervention, intervention_files, load_intervention
from explore_micro.runs.spec import RunSpec
from explore_micro.stats.scouting import ScoutedCase


def reached(change: Intervention, entries: Sequence[Entry]) -> set[str]:
    """A card cannot help where it does not fire."""
    return {entry.info.id for entry in entries if activation(change, entry) >= LEAST_ACTIVATION}


def weak_spots(
    change: Intervention, spec: RunSpec, cases: Sequence[ScoutedCase], seen: Sequence[Sighting]
) -> list[str]:
    """Those whose failure the change addresses or, if there are none, all that it reaches."""
    losing = {sighting.case for sighting in seen if sighting.lost}
    named = losing & {case.id for case in cases if case.named}
    addressed = {sighting.case for sighting in seen if sighting.failure in change.addresses}
    within = reached(change, [entry for entry in spec.entries if entry.info.id in (named or losing)])
    wanted = within & addressed or within
    return scout_of(cases, [each for each in seen if each.case in wanted or not each.lost]).weak()


def pick(spec: RunSpec, cases: Sequence[ScoutedCase], seen: Sequence[Sighting]) -> str | None:
    """The intervention that addresses the costliest failure that any does. The user's own go first."""
    named = {case.id for case in cases if case.named}
    costs = failure_costs(each for each in seen if each.case in named) or failure_costs(seen)
    files = intervention_files()
    fitting = {}
    for name in sorted(files, key=lambda name: files[name].is_absolute()):
        change = load_intervention(name)
        with suppress(InputError):
            change.check_fits(spec.options.arm)
            change.check_reaches([entry.info for entry in spec.entries])
            fitting[name] = change
    choices = (
        name
        for failure, _ in costs.most_common()
        for name, change in fitting.items()
        if failure in change.addresses and weak_spots(change, spec, cases, seen)
    )
    return next(choices, None)
