"""Every picture of one analysis."""

from pipeline.analysis import plotting
from pipeline.analysis.charts import in_time, link
from pipeline.analysis.charts.unseen import validation_chart
from pipeline.analysis.checks import CHECKS
from pipeline.analysis.effects.answer import Answer
from pipeline.analysis.effects.estimates import is_estimable
from pipeline.analysis.models.covariance import Inference
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.prediction.requests import Made
from pipeline.analysis.remedies.diagnosis import Diagnosed
from pipeline.analysis.validation.trials import Validated
from pipeline.config.terms import Term
from pipeline.results import Effect, Result
from pipeline.results.charts import Chart, Charts, Role

MOST_SCATTER_PLOTS = 3


def gallery(
    result: Result,
    answered: Answer,
    declared: Inference,
    diagnosed: Diagnosed,
    validated: Validated,
    made: Made | None,
) -> Charts:
    fit, predicts = declared.fit, validated.recommendation.fit
    models: dict[Role, Fit] = {"declared": fit}
    remedy, unseen = list[Chart](), list[Chart]()
    if not predicts.shares_estimates_with(fit):
        models["recommended"] = predicts
        if not predicts.exact:
            remedy.append(plotting.residuals_chart(predicts, "residuals-after", "recommended"))
    if validated.shown:
        kind = result.data.response.kind
        unseen.append(
            validation_chart(validated.shown, validated.rung, fit.spec.outcome, fit.whole, kind)
        )
    variables = {variable.text: variable for variable in fit.spec.variables}
    effects = {effect.predictor: effect for effect in result.recommended.effects}
    leading = [effects[name] for name in result.leading]
    ranked = list(dict.fromkeys(variables[effect.variable] for effect in leading))
    scattered = enumerate(ranked[:MOST_SCATTER_PLOTS], 1)
    data = [link.scatter_chart(f"scatter-{at}", variable, declared) for at, variable in scattered]
    ran = ((CHECKS[name], found) for name, found in diagnosed.before.items())
    return Charts(
        effect=_of_effect(leading[0], ranked[0], answered, declared) if leading else (),
        data=(*data, in_time.fit_chart(models)) if fit.whole.timeline else tuple(data),
        checks={c.id: c.charts(fit, found) if found.tests else () for c, found in ran},
        remedy=tuple(remedy),
        validation=tuple(unseen),
        predictions=in_time.forecast_charts(made, predicts) if made else (),
    )


def _of_effect(
    effect: Effect, variable: Term, answered: Answer, declared: Inference
) -> tuple[Chart, ...]:
    inference = answered.inference
    if effect.claim == "withheld" or not is_estimable(variable, inference):
        return ()
    if studies := [each for each in answered.studies if each.variable == variable and each.gaps]:
        return (in_time.gaps_chart(studies[0], inference.fit),)
    if effect.kind == "step":
        return (in_time.step_chart(variable, inference),)
    return () if effect.mean else (link.effect_chart(variable, inference, declared),)
