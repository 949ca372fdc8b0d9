"""Which rows to hold out: the latest ones in time, else whole clusters, else rows at random."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.results.messages import Message, say

ROLLING_FROM = 0.5  # the share of the rows that the first origin has behind it


@dataclass(frozen=True)
class Split:
    train: np.ndarray  # masks
    test: np.ndarray


@dataclass(frozen=True)
class Plan:
    holdout: Split
    holdout_method: Message
    folds: list[Split]
    folds_method: Message


def plan(sample: Sample, spec: ModelSpec) -> Plan:
    keys = sample.config.validation
    if sample.timeline and sample.timeline.periods[0] != sample.timeline.periods[-1]:
        return _in_time(sample)
    rng, n = np.random.default_rng(keys.seed), len(sample)
    units, what = np.argsort(sample.content_order), None
    # A cluster that is also a predictor cannot be predicted without some of its own rows.
    if spec.cluster and spec.cluster not in spec.variables:
        clusters, members = np.unique(sample.value(spec.cluster), return_inverse=True)
        if len(clusters) >= keys.folds:
            units, n = members, len(clusters)
            what = naming.label(spec.cluster, sample)
    place = (rng.permutation(n)[units] + 0.5) / n
    held, fold = place < keys.holdout, (place * keys.folds).astype(int)
    return Plan(
        Split(~held, held),
        say("method.at_random", groups=what, rows=int(held.sum())),
        [Split(fold != each, fold == each) for each in range(keys.folds)],
        say("method.parts", groups=what, folds=keys.folds),
    )


def _in_time(sample: Sample) -> Plan:
    assert sample.timeline
    keys, periods = sample.config.validation, sample.timeline.periods

    def before(share: float) -> np.ndarray:
        at = round(round(share, 9) * len(periods))
        return periods < periods[at] if at < len(periods) else np.ones(len(periods), bool)

    known = before(1 - keys.holdout)
    origins = [before(share) for share in np.linspace(ROLLING_FROM, 1, keys.folds + 1)]
    start = sample.timeline.label(int((~known).argmax()))
    return Plan(
        Split(known, ~known),
        say("method.latest", date=start),
        [Split(past, upto & ~past) for past, upto in pairwise(origins)],
        say("method.stretches", folds=keys.folds),
    )
