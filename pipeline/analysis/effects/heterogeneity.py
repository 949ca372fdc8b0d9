"""Do the groups of a `by` report differ in an effect by more than their own uncertainty?"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from pipeline.results import Effect, GroupDifference, Result


def compare_groups(results: Sequence[Result]) -> tuple[GroupDifference, ...]:
    by_predictor: dict[tuple[str, str | None], list[Effect]] = {}
    for result in results:
        for effect in result.recommended.effects:
            by_predictor.setdefault((effect.predictor, effect.reference), []).append(effect)
    alpha = 1 - results[0].confidence if results else 0
    return tuple(_cochran(effects, alpha) for effects in by_predictor.values())


def _cochran(effects: list[Effect], alpha: float) -> GroupDifference:
    first = effects[0]
    usable = [effect for effect in effects if effect.claim != "withheld" and effect.se]
    if len(usable) < 2:
        return GroupDifference(first.predictor, first.label, len(usable), None, None, None)
    estimates, errors = np.array([(effect.estimate, effect.se) for effect in usable]).T
    pooled = np.average(estimates, weights=errors**-2.0)
    q = float(np.sum(((estimates - pooled) / errors) ** 2))
    p = float(special.chdtrc(len(usable) - 1, q))
    return GroupDifference(first.predictor, first.label, len(usable), q, p, p < alpha)
