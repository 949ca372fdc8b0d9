"""Rows that are copies of others, as a faulty export or join leaves them."""

from pipeline.analysis.models.fit import Fit

FEWEST, LEAST_SHARE = 5, 0.05
BEYOND_CHANCE = 4  # times as many as rounding would give


def copied_rows(fit: Fit) -> int:
    """How many rows repeat an earlier one in every variable; 0 if rounding could explain them."""
    sample, spec = fit.sample, fit.spec
    if sample.timeline or spec.cluster or fit.exact or sample.two_values(spec.response):
        return 0
    n, enough = len(sample), max(FEWEST, LEAST_SHARE * len(sample))
    alike_responses, repeats = sample.ties((spec.response,))
    if repeats < enough:
        return 0
    alike_predictors, repeats = sample.ties(spec.variables)
    if repeats < enough:
        return 0
    alike_rows, copies = sample.ties((*spec.variables, spec.response))
    # Among rows with the same predictors the response varies less, and so ties more often.
    chance = alike_responses / (n * (n - 1) / 2) * fit.y.std() / fit.residuals.std()
    beyond = alike_rows > BEYOND_CHANCE * chance * alike_predictors
    return copies if copies >= enough and beyond else 0
