"""Terms and models in a reader's words."""

import numpy as np
import pandas as pd

from pipeline.analysis.design import Choice
from pipeline.analysis.sample import Sample
from pipeline.analysis.spec import ModelSpec
from pipeline.config.terms import Term
from pipeline.formatting import YEARS, counted, listed, number, quantity

PHRASES = {
    "log": "log of {}",
    "log1p": "log of (1 + {})",
    "sqrt": "square root of {}",
    "center": "{} less its mean",
    "diff": "change in {}",
    "pct_change": "per cent change in {}",
    "poly": "a curve in {}",
    "spline": "a smooth curve in {}",
}
BARE = {
    "trend": "time",
    "season": "season",
    "fitted": "the model's own value",
    "recent": "the size of recent errors",
}
POWERS = {1: "{}", 2: "{} squared", 3: "{} cubed"}


def period(sample: Sample) -> str:
    return sample.timeline.calendar.period if sample.timeline else "row"


def label(term: Term, sample: Sample) -> str:
    if term.function == "column":
        return sample.config.column(term.name).label or term.name
    if term.function == "after":
        return f"from {term.name} on"
    if term.function in BARE:
        return BARE[term.function]
    inner = [label(part, sample) for part in term.parts]
    if term.function == "product":
        return " × ".join(inner)
    if term.function == "lag":
        return f"{inner[0]} {counted(int(term.number or 1), period(sample))} earlier"
    if term.function == "power":
        return f"{inner[0]} to the power {term.number:g}"
    return PHRASES[term.function].format(inner[0])


def labels(terms: tuple[Term, ...] | list[Term], sample: Sample) -> str:
    return listed(label(term, sample) for term in terms)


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


def column_label(choice: Choice, sample: Sample) -> str:
    """One coefficient: "Pool: yes", "Area squared"."""
    parts = []
    for factor, which in choice:
        if factor in sample.levels:
            parts.append(f"{label(factor, sample)}: {sample.levels[factor][which]}")
        elif factor.function == "poly":
            phrase = POWERS.get(which + 1, f"{{}} to the power {which + 1}")
            parts.append(phrase.format(label(factor.parts[0], sample)))
        elif factor.function == "spline":
            parts.append(label(factor.parts[0], sample) + (f", bend {which}" if which else ""))
        else:
            parts.append(label(factor, sample))
    return " × ".join(parts) or "Intercept"


def describe(spec: ModelSpec, sample: Sample) -> str:
    extras = {
        "no intercept": not spec.intercept,
        "weights": spec.weights,
        f"changes from one {period(sample)} to the next": spec.differences,
        "errors that carry over in time": spec.autoregression,
        "a model of the spread": spec.variance,
        "a robust fit": spec.robust_fit,
        f"{counted(len(spec.exclude), 'row')} set aside": spec.exclude,
        f"only the rows from {spec.since} on": spec.since,
        "clustered standard errors": spec.cluster,
        "robust standard errors": spec.errors == "robust" and not spec.cluster,
        "standard errors that allow for memory": spec.errors == "hac" and not spec.cluster,
        "intervals shaped like the real errors": spec.intervals == "empirical",
    }
    text = f"{label(spec.response, sample)} on {labels(spec.terms, sample)}"
    using = listed((extra for extra, applies in extras.items() if applies), len(extras))
    return f"{text}, with {using}" if using else text


def equation(response: str, coefficients: list[tuple[str, float]]) -> str:
    """`coefficients` pairs each label with its estimate; the intercept's label is empty."""
    pieces = [
        f"{'−' if estimate < 0 else '+'} {number(abs(estimate), 5)}"
        + (f" × [{name}]" if ": " in name else f" × {name}" if name else "")
        for name, estimate in coefficients
    ]
    right = " ".join(pieces).removeprefix("+ ")
    return f"{response} = {'−' + right[2:] if right.startswith('−') else right}"
