"""The first screen: a headline that obeys the checks, its figures, and the two verdicts."""

from collections.abc import Sequence

from pipeline.charts import Charts
from pipeline.config.schema import Config
from pipeline.formats import listed
from pipeline.report.document import Part, Text, Trust, badge, figures
from pipeline.report.phrases import by_label, category_sentence, is_clear, ranked, reverses
from pipeline.results import Effect, Level, Reason, Result

TRUST = {"sound": "Yes", "caution": "With caution", "unsound": "No"}


def answer(config: Config, result: Result, charts: Charts) -> list[Part]:
    words = " ".join(sentences(result))
    lead = [Text(words, "lead")] if words else []
    return [
        Text(headline(result), "headline"),
        *lead,
        *verdicts(config, result),
        *figures([charts.main]),
    ]


def headline(result: Result) -> str:
    response = result.data.response.label
    labels = [group[0].label for group in by_label(ranked(result))]
    predictors = listed(labels or [each.label for each in result.data.predictors], 3)
    if top := headline_effects(result):
        return _finding(top, result)
    if too_few_rows(result):
        return f"There are too few rows to say what goes with {response}."
    if result.recommended.fit.exact:
        return f"An exact formula ties {response} to {predictors}."
    if "stationarity" in result.diagnosis.causes:
        return f"No finding: {listed([response, *labels], 4)} merely trend together."
    if _nothing_stated(result):
        return f"These data cannot show reliably what goes with {response}."
    unclear = [group[0].label for group in by_label(_stated(result))]
    others = unclear[0] if len(unclear) == 1 else f"any of the {len(unclear)} predictors"
    if len(unclear) < len(labels) and len(unclear) > 1:
        others += " that can be judged"
    return f"The data show no clear link between {response} and {others}."


def headline_effects(result: Result) -> list[Effect]:
    """The stated effects of the weightiest predictor that shows a link, if one may be claimed."""
    trending = "stationarity" in result.diagnosis.untreated
    if _nothing_stated(result) or result.recommended.fit.exact or trending:
        return []
    return next(iter(_linked(result)), [])


def sentences(result: Result) -> list[str]:
    """What follows the headline."""
    top, stated = headline_effects(result), _stated(result)
    said = []
    if "stationarity" in result.diagnosis.causes and not too_few_rows(result):
        said.append(_trend(result, bool(top)))
    if top:
        several = len(by_label(list(result.recommended.effects))) > 1
        said.append(category_sentence(top, result, ", other things equal" if several else ""))
        said += [effect.caveat for effect in top[:1] if effect.caveat]
        if others := [group[0].label for group in _linked(result)[1:]]:
            said.append(
                f"There are also links with {listed(others, 4)}."
                if len(others) > 1
                else f"There is also a link with {others[0]}."
            )
    elif said:
        pass
    elif _nothing_stated(result):
        labels = listed((each.label for each in result.data.predictors), 3)
        said.append(
            f"Draw no conclusion from this report about the link with {labels}, either way."
        )
    elif not result.recommended.fit.exact:
        if len(stated) == 1:
            said.append(category_sentence(stated, result))
        said.append("That does not prove that there is no link, only that these rows show none.")
    told = {reason.text for reason in result.verdict.effects_reasons}
    return [sentence for sentence in said if sentence not in told]


def verdicts(config: Config, result: Result) -> list[Trust]:
    verdict = result.verdict
    return [
        _trust("effects", verdict.effects, verdict.effects_reasons, config),
        _trust(
            "predictions",
            verdict.predictions,
            verdict.predictions_reasons,
            config,
            verdict.effects_reasons,
        ),
    ]


def too_few_rows(result: Result) -> bool:
    finding = result.recommended.assumptions.get("sample_size")
    return finding is not None and finding.status == "fail" and _nothing_stated(result)


def _trust(
    subject: str,
    level: Level,
    reasons: Sequence[Reason],
    config: Config,
    told: Sequence[Reason] = (),
) -> Trust:
    above = {reason.text for reason in told}
    texts = [
        reason.text + (" (Known and accepted.)" if reason.assumption in config.accept else "")
        for reason in reasons
        if reason.text not in above
    ]
    if reasons[0].text in above:
        texts.insert(0, "As above." if texts else "For the same reason.")
    return Trust(f"Can the {subject} be trusted?", badge(level, TRUST[level]), texts)


def _stated(result: Result) -> list[Effect]:
    return [effect for effect in ranked(result) if effect.claim != "withheld"]


def _nothing_stated(result: Result) -> bool:
    return result.verdict.effects == "unsound" or not _stated(result)


def _linked(result: Result) -> list[list[Effect]]:
    groups = by_label(_stated(result))
    return [group for group in groups if any(is_clear(each) or reverses(each) for each in group)]


def _finding(top: list[Effect], result: Result) -> str:
    effect, response = top[0], result.data.response.label
    sure = result.verdict.effects == "sound" and not effect.caveat
    if len(top) > 1:
        claim = (
            f"differences in {effect.label} {'go' if sure else 'appear to go'} with differences "
            f"in {response}"
        )
    elif reverses(effect):
        verb = "changes" if sure else "appears to change"
        claim = f"the link between {effect.label} and {response} {verb} direction"
    else:
        subject = f"a rise in {effect.label}"
        outcome = f"a {'rise' if effect.claim == 'higher' else 'fall'} in {response}"
        if effect.level is not None:
            subject, outcome = f"for {effect.label}, “{effect.level}”", f"{effect.claim} {response}"
        claim = f"{subject} {'goes' if sure else 'appears to go'} with {outcome}"
    if "stationarity" in result.diagnosis.causes:
        claim = f"from one {result.data.period} to the next, {claim}"
    return f"{claim[0].upper()}{claim[1:]}."


def _trend(result: Result, found_in_changes: bool) -> str:
    if found_in_changes:
        return (
            "Over the whole period the series merely trend together, which is no finding, "
            "so this report compares their changes."
        )
    drift = "Series that drift over time look closely linked even when they are unrelated."
    if "differences" in result.recommended.remedies and not _linked(result) and _stated(result):
        return (
            f"{drift} Their changes from one {result.data.period} to the next show no clear link."
        )
    return drift
