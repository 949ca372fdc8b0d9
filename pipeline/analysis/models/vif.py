"""How far the predictors repeat each other."""

from dataclasses import dataclass

import numpy as np

from pipeline.analysis.design.matrix import factors
from pipeline.analysis.design.spec import is_calendar, variables_of
from pipeline.analysis.least_squares import triangular
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term

TWINS = 10.0  # a variance inflation factor


@dataclass(frozen=True)
class Overlap:
    generalised: dict[Term, float]  # Fox and Monette's, as R's car::vif
    per_column: dict[Term, float]  # the same, on the scale of a single column's
    # Among main terms alone. A product is bound to repeat its own factors, which harms nothing.
    real: dict[Term, float]
    redundant: tuple[Term, ...]  # exact copies of earlier terms, or constants
    correlations: np.ndarray  # of the kept columns, without the intercept
    columns: np.ndarray  # their positions in the design

    @property
    def twins(self) -> list[Term]:
        return [term for term, inflation in self.real.items() if inflation >= TWINS]


def overlap(fit: Fit) -> Overlap:
    solution, slices = fit.solution, fit.design.slices
    columns = np.flatnonzero(solution.kept)
    # Without its first row, the triangular factor is that of the centred design.
    skipped = int(fit.spec.intercept and solution.kept[0])
    factor, columns = solution.triangle[skipped:, skipped:], columns[skipped:]
    factor = factor / np.linalg.norm(factor, axis=0)
    own = {t: np.flatnonzero((columns >= s.start) & (columns < s.stop)) for t, s in slices.items()}
    redundant = tuple(term for term, at in own.items() if not len(at))
    own = {term: at for term, at in own.items() if len(at)}
    generalised = _inflation(factor, own)
    seen: set[Term] = set()
    mains = {}
    for term in sorted(own, key=lambda term: len(factors(term))):
        if not all(v in seen or is_calendar(v) for v in variables_of(term)):
            mains[term] = own[term]
        seen |= set(variables_of(term))
    real = generalised if len(mains) == len(own) else _inflation(factor, mains)

    def scaled(inflation: dict[Term, float]) -> dict[Term, float]:
        return {term: value ** (1 / len(own[term])) for term, value in inflation.items()}

    return Overlap(
        generalised, scaled(generalised), scaled(real), redundant, factor.T @ factor, columns
    )


def _inflation(factor: np.ndarray, own: dict[Term, np.ndarray]) -> dict[Term, float]:
    if len(own) < 2:
        return dict.fromkeys(own, 1.0)
    triangle = triangular(factor[:, np.concatenate(list(own.values()))])
    inverse, found, start = np.linalg.inv(triangle), {}, 0
    for term, at in own.items():
        part = slice(start, start := start + len(at))
        blocks = (triangle[:, part], inverse[part].T)
        logs = sum(np.log(np.abs(np.diag(triangular(b)))).sum() for b in blocks)
        found[term] = float(np.exp(min(2 * logs, 700)))
    return found
