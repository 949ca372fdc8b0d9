"""The first screen: the answer, how far to trust it, and a picture of that same thing."""

from collections.abc import Sequence

from pipeline.config.schema import Config
from pipeline.report import own_charts
from pipeline.report.document import Part, Text, Trust, badge, figures, together
from pipeline.report.headline import compares_many, headline, lead, top_effects
from pipeline.report.phrases import asks_predictions
from pipeline.results import Level, Reason, Result
from pipeline.results.charts import Chart, Charts
from pipeline.results.messages import Words, say

MOST_OPEN_REASONS = 2


def answer(config: Config, result: Result, charts: Charts) -> list[Part]:
    asked, other = verdicts(config, result)
    said = opening(headline(result), lead(result))
    return [*said, asked, *figures(main_chart(result, charts)), in_a_line(other)]


def opening(headline: Words, lead: Sequence[Words]) -> list[Part]:
    return [Text(headline, "headline"), *([Text(together(*lead), "lead")] if lead else [])]


def main_chart(result: Result, charts: Charts) -> list[Chart]:
    choices = [*effect_charts(result, charts), *charts.data]
    if asks_predictions(result):
        choices = [*charts.predictions, *own_charts.cases(result), *choices]
    return choices[:1]


def effect_charts(result: Result, charts: Charts) -> list[Chart]:
    """The one that answers the question about the effects comes first."""
    top, every = top_effects(result), own_charts.side_by_side(result)
    own = [*charts.effect] or own_charts.means(top, result)
    if result.verdict.effects == "unsound":
        return []
    return [*every, *own] if compares_many(result) or not top else [*own, *every]


def verdicts(config: Config, result: Result) -> list[Trust]:
    """On what was asked, and then on the other."""
    verdict = result.verdict
    both = [
        ("effects", verdict.effects, _texts(verdict.effects_reasons, config)),
        ("predictions", verdict.predictions, _texts(verdict.predictions_reasons, config)),
    ]
    first, (subject, level, reasons) = both[::-1] if asks_predictions(result) else both
    own = [text for text in reasons if text not in first[2]]
    if reasons[0] in first[2]:
        own.insert(0, say("trust.same_doubt" if own else "trust.same_reason"))
    return [trust(*first), trust(subject, level, own)]


def trust(subject: str, level: Level, reasons: Sequence[Words], words: Words = "") -> Trust:
    # One more reason takes no more room than the line that would fold it away.
    shown = len(reasons) if len(reasons) <= MOST_OPEN_REASONS + 1 else MOST_OPEN_REASONS
    mark = badge(level, words or say(f"trust.answer.{level}"))
    return Trust(say(f"trust.question.{subject}"), mark, reasons[:shown], reasons[shown:])


def in_a_line(verdict: Trust) -> Text:
    label = say("trust.line", question=verdict.question, answer=verdict.badge.text)
    return Text(together(*verdict.reasons, *verdict.lesser_reasons), "note", label)


def _texts(reasons: Sequence[Reason], config: Config) -> list[Words]:
    accepted = say("trust.accepted")
    return [together(r.text, accepted if r.assumption in config.accept else "") for r in reasons]
