"""How a predictor's coefficient moves when another is added beside it."""

from dataclasses import replace

import numpy as np

from pipeline.analysis.design import naming
from pipeline.analysis.models.covariance import infer
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.models.submodels import first_coefficient
from pipeline.config.terms import Term
from pipeline.results import ControlShift, Interval, Shift

MATTERS = 0.25  # of the coefficient alone
MOST_PREDICTORS = 12
MOST_SHOWN = 4


def control_shifts(fit: Fit, of: tuple[Term, ...]) -> tuple[ControlShift, ...]:
    """Candidates are screened on the design's triangle; only those shown are fitted."""
    if fit.exact or fit.df < 2:
        return ()
    place = np.cumsum(fit.kept) - 1
    columns = {
        term: place[own][fit.kept[own]]
        for term, own in fit.design.slices.items()
        if term.function != "product" and fit.kept[own].any()
    }
    constant = np.arange(int(fit.spec.intercept))

    def coefficient(*terms: Term) -> tuple[float, float]:
        at = np.concatenate([*(columns[term] for term in terms), constant])
        return first_coefficient(fit, at)

    single = [term for term in of if len(columns.get(term, ())) == 1][:MOST_PREDICTORS]
    moves = []
    for term in single if len(columns) > 1 else ():
        alone, se = coefficient(term)
        shifts = {c: abs(coefficient(term, c)[0] - alone) for c in columns if c != term}
        control = max(shifts, key=shifts.__getitem__)
        if len(columns) == 2 or (abs(alone) > 2 * se and shifts[control] > MATTERS * abs(alone)):
            moves.append((abs(alone) / se, term, control))
    moves.sort(key=lambda move: -move[0])
    return tuple(_shift(fit, term, control) for _, term, control in moves[:MOST_SHOWN])


def _shift(fit: Fit, term: Term, control: Term) -> ControlShift:
    def estimate(*terms: Term) -> Interval:
        inference = infer(
            fit_model(replace(fit.spec, terms=terms), fit.whole, trial=not fit.is_linear)
        )
        at = inference.fit.design.slices[term].stop - 1
        return inference.coefficient(at).interval

    alone, controlled = estimate(term), estimate(term, control)
    label, other = (naming.label(each, fit.sample) for each in (term, control))
    return ControlShift(term.text, label, other, alone, controlled, _change(alone, controlled))


def _change(alone: Interval, controlled: Interval) -> Shift:
    ratio = controlled.estimate / alone.estimate if alone.estimate else np.inf
    was_clear, is_clear = ((each.low or 0) * (each.high or 0) > 0 for each in (alone, controlled))
    if abs(ratio - 1) <= MATTERS or not (was_clear or is_clear):
        return "holds"
    if ratio < 0 and was_clear:
        return "reverses" if is_clear else "vanishes"
    return "grows" if ratio > 1 or not was_clear else "shrinks"
