"""Bring the checks and the search to one account: causes, their consequences, and the treatment."""

from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from pipeline.analysis.checks import CHECKS, run_checks
from pipeline.analysis.checks.base import Evidence
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.models.clusters import sharing
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.remedies.base import SCALE
from pipeline.analysis.remedies.criterion import misshapen, price
from pipeline.analysis.remedies.recommendation import (
    Recommendation,
    explain,
    recommend,
)
from pipeline.analysis.remedies.settings import SEARCH
from pipeline.config.model_keys import RemedyName
from pipeline.results import Finding, Treatment
from pipeline.results.messages import say

MOST_REJECTED = 6
REMARKS = {"caution": say("remark.caution"), "fail": say("remark.fail")}
PASSED = Evidence("pass", "")
EVERY_REMEDY = get_args(RemedyName)
Checked = dict[str, Evidence]


@dataclass(frozen=True)
class Diagnosed:
    declared: Fit
    recommendation: Recommendation
    consequences: dict[str, str]
    before: Checked  # of the declared model
    treated: Checked  # of the best explanation


def diagnose(declared: Fit, asked: Sample | None) -> Diagnosed:
    before = run_checks(declared)
    explained = explain(declared, asked, EVERY_REMEDY)
    treated = before if explained[1] is declared else run_checks(explained[1])
    failing = [name for name, found in before.items() if found.status == "fail"]
    # A plain fact, such as two predictors that repeat each other, is nothing's consequence.
    more = tuple(
        name
        for name in failing
        if before[name].is_fact or (name in treated and _is_sure(treated[name], explained[1]))
    )
    chosen = recommend(declared, asked, explained, more)
    causes = chosen.causes
    long_tail = "normality" in causes  # which is bound to hold far rows
    consequences = {
        name: "normality" if name == "outliers" and long_tail else causes[0]
        for name in failing
        if causes and name not in causes
        if (name == "outliers" and long_tail) or treated.get(name, PASSED).status != "fail"
    }
    settled = {
        name: _settle(found, name in causes, name in consequences) for name, found in before.items()
    }
    return Diagnosed(declared, chosen, consequences, settled, treated)


def checked_after(diagnosed: Diagnosed, chosen: Recommendation) -> Checked:
    """The checks of the model that predicts."""
    if chosen.fit.shares_estimates_with(diagnosed.declared):
        return diagnosed.before
    known = chosen.fit.shares_estimates_with(diagnosed.recommendation.treated)
    after = diagnosed.treated if known else run_checks(chosen.fit)
    return _settle_after(after, chosen, diagnosed.consequences)


def untreated(chosen: Recommendation, after: Checked) -> tuple[str, ...]:
    """The causes that the model that predicts neither fixes nor allows for."""
    failing = (name for name in chosen.causes if after.get(name, PASSED).status == "fail")
    return tuple(name for name in failing if not CHECKS[name].is_allowed_for(chosen.fit.spec))


def _is_sure(found: Evidence, fit: Fit) -> bool:
    """Long tails and shared errors trip the tests far more often than their p-values say."""
    if found.status != "fail":
        return False
    return found.is_fact or (
        found.p < SEARCH.sure and not misshapen(fit) and sharing(fit).gain < price(1)
    )


def _settle(found: Evidence, is_cause: bool, is_consequence: bool) -> Evidence:
    """A check fails exactly when it is a cause or the consequence of one."""
    if is_cause and found.status != "fail":
        size = "" if found.status == "skipped" else found.size
        return replace(found, status="fail", size=size, remark=say("remark.named_by_search"))
    if found.status == "fail" and not (is_cause or is_consequence):
        return replace(found, status="caution", remark=say("remark.thin"))
    return found


def _settle_after(after: Checked, chosen: Recommendation, consequences: dict[str, str]) -> Checked:
    moved = {move.cause for move in chosen.moves if move.fixes}
    left = {cause for cause in chosen.causes if cause not in moved} - {"normality", "collinearity"}
    left |= {"normality"} if misshapen(chosen.fit) else set()
    remaining = {name for name, found in after.items() if _is_sure(found, chosen.fit)} | left
    if after["stationarity"].status == "fail" and "stationarity" in chosen.causes:
        remaining.add("stationarity")
    return {
        name: _settle(found, name in remaining, consequences.get(name) in remaining)
        for name, found in after.items()
    }


def applied(chosen: Recommendation, after: Checked) -> tuple[Treatment, ...]:
    treatments = []
    for move in chosen.moves:
        fixed = move.fixes and after.get(move.cause, PASSED).status != "fail"
        if not move.fixes:
            outcome = move.why or say("outcome.allowed_for")
        elif fixed:
            outcome = say("outcome.fixed")
        else:
            outcome = say("outcome.partly")
        treatments.append(Treatment(move.remedy, move.cause, move.action, fixed, outcome))
    return tuple(treatments)


def rejected(chosen: Recommendation) -> tuple[Treatment, ...]:
    if not chosen.causes:
        return ()
    taken, lost = {move.action for move in chosen.moves}, {}
    for move, gain in sorted(chosen.path.tried, key=lambda opening: -opening[1]):
        if move.action not in taken and move.action not in lost:
            outcome = say("outcome.too_little")
            if gain > 0:
                outcome = say("outcome.beaten", share=-np.expm1(-gain / chosen.rows_searched))
            cause = move.cause if move.cause != SCALE else chosen.path.scale_cures
            lost[move.action] = Treatment(move.remedy, cause, move.action, move.fixes, outcome)
    return tuple(lost.values())[:MOST_REJECTED]


def findings(checked: Checked) -> dict[str, Finding]:
    found = {}
    for name, evidence in checked.items():
        remark = REMARKS.get(evidence.status, "") if evidence.remark is None else evidence.remark
        found[name] = Finding(
            say(f"check.{name}.title"),
            say(f"check.{name}.fault"),
            say(f"check.{name}.question"),
            evidence.status,
            say("found.with_remark", size=evidence.size, remark=remark),
            say(f"check.{name}.stakes"),
            evidence.tests,
        )
    return found
