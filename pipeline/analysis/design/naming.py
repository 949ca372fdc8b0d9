"""Terms and models as messages."""

import numpy as np
import pandas as pd

from pipeline.analysis.design.matrix import Choice
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.config.terms import Term
from pipeline.formatting import YEARS, quantity
from pipeline.results.messages import Message, Words, say


def period(sample: Sample) -> str:
    return sample.timeline.calendar.period if sample.timeline else "row"


def label(term: Term, sample: Sample) -> Words:
    if term.function == "column":
        return sample.config.column(term.name).label or sample.table.labels.get(
            term.name, term.name
        )
    values = {"date": term.name, "number": term.number, "period": period(sample)}
    return say(f"label.of_{term.function}", parts=labels(term.parts, sample), **values)


def labels(terms: tuple[Term, ...] | list[Term], sample: Sample) -> tuple[Words, ...]:
    return tuple(label(term, sample) for term in terms)


def is_date(term: Term, sample: Sample) -> bool:
    return term.function == "column" and sample.table.frame[term.name].dtype.kind == "M"


def unit(term: Term, sample: Sample) -> str:
    if term.function == "column":
        return "days" if is_date(term, sample) else sample.config.column(term.name).unit
    if term.function in ("lag", "diff", "center"):
        return unit(term.parts[0], sample)
    return {"pct_change": "%", "trend": f"{period(sample)}s"}.get(term.function, "")


def is_year(term: Term, sample: Sample) -> bool:
    values = sample.value(term)
    if term.function != "column" or unit(term, sample) or term in sample.levels:
        return False
    in_range = np.fmin.reduce(values) >= YEARS[0] and np.fmax.reduce(values) <= YEARS[1]
    return bool(in_range and not (values % 1 > 0).any())


def value(term: Term, amount: float, sample: Sample, digits: int = 3) -> str:
    """One value of a variable: a level, a date, a year or a quantity."""
    if term in sample.levels:
        return sample.levels[term][int(amount)]
    if is_date(term, sample):
        return f"{pd.Timestamp(amount, unit='D'):%Y-%m-%d}"
    return (
        f"{amount:.0f}" if is_year(term, sample) else quantity(amount, unit(term, sample), digits)
    )


def column_label(choice: Choice, sample: Sample) -> Words:
    """One coefficient: "Pool: yes", "Area squared"."""
    parts: list[Words] = []
    for factor, which in choice:
        if factor in sample.levels:
            level = sample.levels[factor][which]
            parts.append(say("label.level", name=label(factor, sample), level=level))
        elif factor.function in ("poly", "spline"):
            name = label(factor.parts[0], sample)
            piece = say(f"label.piece_of_{factor.function}", name=name, place=which + 1)
            parts.append(piece if which else name)
        else:
            parts.append(label(factor, sample))
    if len(parts) > 1:
        return say("label.of_product", parts=tuple(parts))
    return parts[0] if parts else say("label.intercept")


def describe(spec: ModelSpec, sample: Sample) -> Message:
    extras = {
        "no_intercept": not spec.intercept,
        "weights": spec.weights,
        "differences": spec.differences,
        "autoregression": spec.autoregression,
        "variance": spec.variance,
        "robust_fit": spec.robust_fit,
        "exclude": spec.exclude,
        "since": spec.since,
        spec.family: spec.family != "normal",
        "exposure": spec.exposure,
        "fixed_effects": spec.fixed_effects,
        "adaptive": spec.adaptive,
        "cluster": spec.cluster,
        spec.errors: spec.errors in ("robust", "hac") and not spec.cluster,
        "empirical": spec.intervals == "empirical",
    }
    values: dict[str, object] = {
        "period": period(sample),
        "count": len(spec.exclude),
        "date": spec.since,
    }
    values |= {
        "absorbed": labels(spec.fixed_effects, sample),
        "per": spec.exposure and label(spec.exposure, sample),
    }
    return say(
        "label.model",
        response=label(spec.response, sample),
        terms=labels(spec.terms, sample),
        extras=tuple(say(f"label.with_{name}", **values) for name, on in extras.items() if on),
    )
