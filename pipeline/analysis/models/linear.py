"""The normal family: filter and weight the rows until ordinary least squares is right for them."""

import numpy as np

from pipeline.analysis.design.matrix import Design
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import ModelSpec
from pipeline.analysis.models.ar_errors import Memory
from pipeline.analysis.models.fit import Fit, absorber_for, design_matrix, solve_whitened, whitened
from pipeline.analysis.models.variance import learn_spread
from pipeline.errors import DataError

MAX_ROUNDS = 8
SETTLED = 0.2  # standard errors: a round that moves the coefficients less than this is the last


def fit_linear(spec: ModelSpec, whole: Sample, sample: Sample, design: Design) -> Fit:
    memory = None
    if sample.timeline and (spec.differences or spec.autoregression):
        memory = Memory(sample.timeline, spec.differences)
    tested = sample.take(memory.used) if memory and len(sample) else sample
    if not len(tested):
        raise DataError("no row is left to fit; check `since`, `exclude` and `differences`")
    x, y = design_matrix(spec, design, sample), sample.value(spec.response)
    given = np.sqrt(tested.value(spec.weights)) if spec.weights else None
    root_weights, spread = given, None
    absorber = absorber_for(spec, sample, None if given is None else given**2)
    solution, fitted = solve_whitened(x, y, memory, given, absorber)
    for _ in range(MAX_ROUNDS if spec.autoregression or spec.variance else 0):
        if solution.exact:
            break
        errors = y - fitted
        root_weights = np.ones(len(tested)) if given is None else given
        if memory and spec.autoregression:
            evened = root_weights * (np.exp(-spread.log_variance / 2) if spread else 1)
            memory = memory.learn(errors, spec.autoregression, evened)
            root_weights = root_weights / np.sqrt(memory.start_variance())
        if spec.variance:
            news = whitened(errors, memory, root_weights)
            if solution.n < 30 * solution.rank:  # a fit flatters the rows that it leans on
                news = news / np.sqrt(np.maximum(1 - solution.leverage, 0.1))
            spread = learn_spread(
                spec.variance, tested, fitted[memory.used] if memory else fitted, news
            )
            root_weights = root_weights * np.exp(-spread.log_variance / 2)
        before = solution.coefficients
        del solution  # frees a copy of the design before the next is made
        if spread:
            absorber = absorber_for(spec, sample, root_weights**2)
        solution, fitted = solve_whitened(x, y, memory, root_weights, absorber)
        moved = np.linalg.norm(solution.x @ (solution.coefficients - before))
        if moved < SETTLED * solution.sigma * np.sqrt(solution.rank):
            break
    return Fit(
        spec, whole, sample, design, solution, solution.coefficients, fitted,
        root_weights, memory, spread, absorber,
    )  # fmt: skip
