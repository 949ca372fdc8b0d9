"""Does some predictor leave no doubt about the response, so that its effect has no bound?"""

import numpy as np

from pipeline.analysis.checks.base import Check, Evidence, fact
from pipeline.analysis.design import naming
from pipeline.analysis.models.fit import Fit
from pipeline.config.terms import Term
from pipeline.results.messages import say


def run(fit: Fit) -> Evidence:
    if not fit.separated:
        return Evidence("pass", say("found.no_separation"))
    names = naming.labels(separating(fit), fit.sample)
    return fact("fail", say("found.separation", names=names), {}, "")


def separating(fit: Fit) -> list[Term]:
    """The predictors that separate alone; or all of them, if they do so only together."""
    y, found = fit.sample.value(fit.spec.response), []
    top = 1 if fit.spec.family == "binomial" else np.inf
    for variable in fit.spec.variables if fit.separated else ():
        values = fit.sample.value(variable)
        if fit.sample.is_continuous(variable):
            some, others = values[y > 0], values[y < top]
            alone = some.min() >= others.max() or some.max() <= others.min()
        else:
            codes = fit.sample.codes(variable)
            alone = np.isin(np.bincount(codes, y) / np.bincount(codes), (0, top)).any()
        found += [variable] if alone else []
    return found or list(fit.spec.variables if fit.separated else ())


CHECK = Check("separation", run, on_residuals=False, harms_predictions=False)
