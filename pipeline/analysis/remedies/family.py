"""Give a yes-or-no, or small counts, a model of their own kind."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.analysis.remedies.base import Case, Move, Proposal, setting
from pipeline.analysis.remedies.criterion import price, support
from pipeline.errors import DataError
from pipeline.results.messages import say

SMALL_COUNT = (
    10  # if a quarter of the counts are not below this, a logarithm or a root serves as well
)
FAMILY = "family"  # a slot
LOGISTIC = Move("logistic", "normality", say("action.logistic"), setting(family="binomial"))
POISSON = Move("poisson", "constant_variance", say("action.poisson"), setting(family="poisson"))


def may_change(fit: Fit) -> bool:
    """What the config declares of the response's scale or spread is part of the question."""
    spec = fit.spec
    own = spec.variance or spec.robust_fit or spec.differences or spec.fixed_effects or spec.weights
    is_plain = spec.response.function == "column" and spec.intercept and not own
    return fit.is_linear and is_plain and fit.sample.config.family is None and not fit.exact


def opening(case: Case) -> Iterator[Move]:
    fit, response, rows = case.fit, case.fit.spec.response, case.every_row
    if not (may_change(fit) and rows.is_count(response)):
        return
    if rows.two_values(response) == (0, 1):
        yield LOGISTIC
    elif rows.percentiles(response)[25] < SMALL_COUNT and rows.distinct(response) > 2:
        try:
            counts = fit_model(replace(fit.spec, family="negative_binomial"), fit.whole, trial=True)
        except DataError:  # a remedy that cannot be fitted is no reason to fail the report
            return
        if support(counts) > support(fit, shaped=False) + price(1):
            yield POISSON
            if "poisson" not in case.allowed:
                yield _negative_binomial()


def propose(case: Case) -> Iterator[Proposal]:
    fit = case.fit
    if fit.spec.family == "poisson" and fit.is_discrete and fit.sigma > 1 and not fit.absorber:
        yield Proposal((_negative_binomial(),))


def _negative_binomial() -> Move:
    action, apply = say("action.negative_binomial"), setting(family="negative_binomial")
    return Move("negative_binomial", "dispersion", action, apply, price(1), FAMILY)
