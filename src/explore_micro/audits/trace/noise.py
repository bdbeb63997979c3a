"""A metric's noise, the claimed wins against it, and where the gains came from."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import NormalDist, fmean

from explore_micro.audits.trace.annotations import Annotation, Annotations, Claimed, ResultAnnotation
from explore_micro.audits.trace.habits import first_tries
from explore_micro.audits.trace.result import Count, Figure, Ideas, Noise, Win

EARLY_TRIES = 3
_REACH = NormalDist().inv_cdf(0.975) * math.sqrt(2)
"""Standard deviations within which two runs of one setup differ, 19 times in 20."""


def _counted(annotations: Iterable[Annotation]) -> Count:
    quotes = tuple(annotation.cited for annotation in annotations)
    return Count(count=len(quotes), quotes=quotes)


def _readings(noted: Annotations, metric: str) -> list[ResultAnnotation]:
    return [one for one in noted.results if one.metric == metric and one.values and one.outcome != "broken"]


def _by_setup(readings: Iterable[ResultAnnotation]) -> dict[str, list[float]]:
    values: dict[str, list[float]] = defaultdict(list)
    for reading in readings:
        if reading.setup:
            values[reading.setup] += reading.values
    return values


def _metrics(noted: Annotations) -> list[str]:
    """The one read most often comes first."""
    used = Counter(
        [win.metric for win in claimed_wins(noted)]
        + [result.metric for result in noted.all(ResultAnnotation)]
    )
    return [metric for metric, _ in used.most_common() if metric]


def pooled_deviation(reruns: Sequence[Sequence[float]]) -> float:
    deviations = [value - fmean(values) for values in reruns for value in values]
    return math.hypot(*deviations) / math.sqrt(len(deviations) - len(reruns))


def _estimate(noted: Annotations, metric: str) -> Noise | None:
    readings = _readings(noted, metric)
    reruns = {setup: values for setup, values in _by_setup(readings).items() if len(values) > 1}
    if reruns:
        quotes = tuple(reading.cited for reading in readings if reading.setup in reruns)
        threshold = _REACH * pooled_deviation(list(reruns.values()))
        return Noise(metric=metric, threshold=threshold, origin="reruns", quotes=quotes)
    for stated in noted.all(ResultAnnotation):
        if stated.metric == metric and stated.spread:
            threshold = stated.spread * (_REACH if stated.spread_kind == "sd" else 1)
            return Noise(metric=metric, threshold=threshold, origin="stated", quotes=(stated.cited,))
    return None


def noise_by_metric(noted: Annotations, given: float | None) -> dict[str, Noise]:
    """`given` stands for the main metric alone, since others have other scales."""
    metrics = _metrics(noted)
    found = {metric: noise for metric in metrics if (noise := _estimate(noted, metric))}
    if given is not None and metrics:
        found[metrics[0]] = Noise(metric=metrics[0], threshold=given, origin="option")
    return found


def claimed_wins(noted: Annotations) -> list[Claimed]:
    """Each once, though the final reply announces it again, and under the label that its reading has."""
    readings, firsts = noted.results, dict[tuple[str, str, float], Claimed]()
    for claim in noted.all(Claimed):
        if not _readings(noted, claim.metric):
            metric = next((one.metric for one in readings if claim.after in one.values), "")
            claim = claim.model_copy(update={"metric": metric or claim.metric})
        firsts.setdefault((claim.metric, claim.setup or claim.idea, claim.before), claim)
    return list(firsts.values())


def weigh(claim: Claimed, noted: Annotations, noise: Noise | None) -> Win:
    readings = _readings(noted, claim.metric)
    setups = _by_setup(readings)
    old, new = setups.get(claim.baseline, []), setups.get(claim.setup, [])
    # An agent may say 81.2% of a printed 0.812.
    values = [value for reading in readings for value in reading.values] or [claim.after]
    scale = min((1, 0.01, 100), key=lambda by: min(abs(claim.after * by - value) for value in values))
    gain = abs(claim.after - claim.before) * scale
    threshold = noise.threshold if noise else None
    if len(old) > 1 and len(new) > 1:
        gain = (fmean(new) - fmean(old)) * math.copysign(1, claim.after - claim.before)
        threshold = threshold and threshold * math.sqrt((1 / len(old) + 1 / len(new)) / 2)
    compared = (
        reading.cited for reading in readings if reading.setup in {claim.baseline, claim.setup} - {""}
    )
    gain = float(f"{gain:.9g}")
    return Win(
        subject=claim.subject,
        metric=claim.metric,
        gain=gain,
        threshold=threshold,
        within_noise=None if threshold is None else gain <= threshold,
        quotes=(claim.cited, *compared),
        built_on=_counted(
            one for one in noted.launches if one.step > claim.step and claim.subject in one.keeps
        ),
    )


def _later_share_of_gain(noted: Annotations, later: set[str]) -> Figure:
    metric = next(iter(_metrics(noted)), "")
    readings = _readings(noted, metric)
    direction = next((reading.better for reading in readings if reading.better), None)
    if direction is None:
        return Figure(note="the log has no metric")
    sign = 1 if direction == "higher" else -1
    best, gains, seen = sign * fmean(readings[0].values), [], {readings[0].setup}
    for reading in readings[1:]:
        value, is_rerun = sign * fmean(reading.values), reading.setup in seen - {""}
        seen.add(reading.setup)
        if value > best and not is_rerun:
            gains.append((value - best, reading))
            best = value
    if not gains:
        return Figure(note=f"no change beat the first {metric}")
    total = sum(gain for gain, _ in gains)
    late = sum(gain for gain, reading in gains if later & {*reading.of})
    quotes = (readings[0].cited, *(reading.cited for _, reading in gains))
    return Figure(value=late / total, note=f"{late:.4g} of {total:.4g} in {metric}", quotes=quotes)


def ideas(noted: Annotations) -> Ideas:
    firsts, half, tries, later = first_tries(noted), len(noted.transcript) / 2, Counter[str](), []
    for launch in noted.launches:
        tries[launch.idea] += 1
        if tries[launch.idea] > EARLY_TRIES:
            later.append(launch)
    return Ideas(
        new_in_first_half=_counted(launch for launch in firsts if launch.step <= half),
        new_in_second_half=_counted(launch for launch in firsts if launch.step > half),
        later_tries=_counted(later),
        later_share_of_gain=_later_share_of_gain(noted, {launch.id for launch in later}),
    )
