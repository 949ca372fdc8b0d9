"""A fit's textbook tables: coefficients, analysis of variance and goodness of fit."""

from dataclasses import replace

import numpy as np
from scipy import special

from pipeline.analysis.design import naming
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.fitting import fit_model
from pipeline.results import AnovaRow, Coefficient, FitSummary, finite
from pipeline.results.messages import Message, Words, say


def coefficients(inference: Inference) -> tuple[Coefficient, ...]:
    fit, design = inference.fit, inference.fit.design
    spreads = [design.block(term, fit.sample).std(axis=0) for term in design.terms]
    unit = (fit.y.std() or np.nan) if fit.is_linear else 1
    sizes = np.concatenate([[np.nan] * design.intercept, *spreads]) / unit
    found = []
    for at in np.flatnonzero(fit.kept).tolist():
        estimate = inference.coefficient(at)
        p = None if fit.certain else estimate.p
        found.append(
            Coefficient(
                term=design.names[at],
                label=naming.column_label(design.columns[at], fit.sample),
                estimate=estimate.value,
                se=finite(estimate.se),
                t=None if p is None else estimate.value / estimate.se,
                p=p,
                low=estimate.interval.low,
                high=estimate.interval.high,
                standardised=finite(estimate.value * sizes[at]),
            )
        )
    return tuple(found)


def equation(fit: Fit, terms: tuple[Coefficient, ...]) -> Message:
    def named(label: Words) -> Words:
        return say("label.of_diff", parts=(label,)) if fit.spec.differences else label

    choices = (fit.design.columns[at] for at in np.flatnonzero(fit.kept))
    sides = [
        (
            named(t.label) if choice else "",
            t.estimate,
            any(f in fit.sample.levels for f, _ in choice),
        )
        for t, choice in zip(terms, choices, strict=True)
    ]
    response = named(naming.label(fit.spec.response, fit.sample))
    if not fit.is_linear:
        per = fit.spec.exposure and naming.label(fit.spec.exposure, fit.sample)
        response = say("label.link", name=response, link=fit.scale.function, per=per)
    return say("label.equation", response=response, terms=sides)


def _explained(fit: Fit) -> np.ndarray:
    """Each kept column's sum of squares, in turn, without the intercept's."""
    return fit.solution.projections[int(fit.spec.intercept) :] ** 2


def total_sum_of_squares(fit: Fit) -> float:
    return float(_explained(fit).sum() + fit.rss)


def goodness(fit: Fit) -> FitSummary:
    """With the classical F, as in the analysis of variance."""
    solution, df_model = fit.solution, len(_explained(fit))
    total, overall = (
        total_sum_of_squares(fit),
        _anova_row(say("label.all_terms"), _explained(fit), fit),
    )
    mse = solution.sigma**2
    deviance = (
        np.nan if fit.certain or not (fit.is_linear or fit.is_discrete) else -2 * fit.log_likelihood
    )
    return FitSummary(
        n=solution.n,
        df_model=df_model,
        df_residual=solution.df,
        r2=1 - solution.rss / total if total else None,
        adj_r2=finite(1 - mse * (solution.df + df_model) / total) if total else None,
        f=overall.f,
        f_p=overall.p,
        f_critical=finite(special.fdtri(df_model, solution.df, fit.sample.config.confidence)),
        mse=finite(mse),
        rmse=finite(solution.sigma),
        aic=finite(deviance + 2 * fit.parameters),
        bic=finite(deviance + np.log(solution.n) * fit.parameters),
        exact=fit.certain and solution.df > 0,
        absorbed=solution.absorbed,
    )


def fit_summary(inference: Inference) -> FitSummary:
    """With an F test that uses the model's own kind of standard errors."""
    fit, summary = inference.fit, goodness(inference.fit)
    if not fit.is_linear:
        nothing = fit_model(
            replace(
                fit.spec,
                terms=(),
                intercept=True,
                autoregression=(),
                family="poisson" if fit.alpha else fit.spec.family,
            ),
            fit.sample,
            trial=True,
        )
        summary = replace(
            summary,
            r2=finite(1 - fit.deviance / replace(nothing, spec=fit.spec, alpha=fit.alpha).deviance),
            adj_r2=None,
            mse=None,
            rmse=None,
            deviance=finite(fit.deviance),
            theta=1 / fit.alpha if fit.alpha else None,
        )
    elif inference.kind == "classical":
        return summary
    f, p = inference.test_of(np.arange(int(fit.spec.intercept), fit.design.width))
    critical = special.fdtri(summary.df_model, min(inference.df, 1e9), fit.sample.config.confidence)
    return replace(summary, f=f, f_p=p, f_critical=finite(critical))


def anova(fit: Fit) -> tuple[AnovaRow, ...]:
    """Each term after those before it, as R's `anova` has it. Only least squares has one."""
    solution = fit.solution
    if not fit.is_linear:
        return ()
    squares = np.zeros(fit.design.width)
    squares[solution.kept] = solution.projections**2
    terms = [
        _anova_row(naming.label(term, fit.sample), squares[own][solution.kept[own]], fit)
        for term, own in fit.design.slices.items()
        if solution.kept[own].any()
    ]
    model = _anova_row(say("label.all_terms"), _explained(fit), fit)
    return (
        *terms,
        model,
        AnovaRow(
            say("label.residual"), solution.df, solution.rss, finite(solution.sigma**2), None, None
        ),
        AnovaRow(
            say("label.total"), solution.df + model.df, total_sum_of_squares(fit), None, None, None
        ),
    )


def _anova_row(source: Words, squares: np.ndarray, fit: Fit) -> AnovaRow:
    solution, df = fit.solution, len(squares)
    mean = squares.mean() if df else np.nan
    f = np.nan if solution.exact else mean / solution.sigma**2
    p = special.fdtrc(df, solution.df, f)
    return AnovaRow(source, df, float(squares.sum()), finite(mean), finite(f), finite(p))
