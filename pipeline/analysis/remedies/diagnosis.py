"""Bring the checks and the search to one account: causes, their consequences, and the treatment."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.checks import CHECKS, run_checks
from pipeline.analysis.checks.base import Evidence
from pipeline.analysis.design.sample import Sample
from pipeline.analysis.design.spec import pin
from pipeline.analysis.models.clusters import sharing
from pipeline.analysis.models.fit import Fit
from pipeline.analysis.models.unit_root import drifting_predictors
from pipeline.analysis.remedies.base import SCALE
from pipeline.analysis.remedies.criterion import misshapen, price
from pipeline.analysis.remedies.recommendation import (
    Recommendation,
    explain,
    recommend,
)
from pipeline.analysis.remedies.settings import SEARCH
from pipeline.results import Diagnosis, Finding, Treatment
from pipeline.results.messages import say

MOST_REJECTED = 6
REMARKS = {"caution": say("remark.caution"), "fail": say("remark.fail")}
Checked = dict[str, Evidence]


@dataclass(frozen=True)
class Diagnosed:
    summary: Diagnosis
    recommendation: Recommendation
    before: Checked  # of the declared model
    after: Checked  # of the recommended one


def diagnose(declared: Fit, asked: Sample | None) -> Diagnosed:
    before = run_checks(declared)
    explained = explain(declared, asked, declared.family.remedies)
    treated = before if explained[1] is declared else run_checks(explained[1])
    failing = (name for name, found in before.items() if found.status == "fail")
    # A plain fact, such as two predictors that repeat each other, is nothing's consequence.
    more = tuple(
        name for name in failing if before[name].is_fact or _is_sure(treated[name], explained[1])
    )
    chosen = recommend(declared, asked, explained, more)
    causes = chosen.causes
    consequences = {
        name: "normality" if name == "outliers" and "normality" in causes else causes[0]
        for name, found in before.items()
        if name not in causes and found.status == "fail" and _is_explained(name, treated, chosen)
    }
    settled = {
        name: _settle(found, name in causes, name in consequences) for name, found in before.items()
    }
    after = settled
    if not chosen.fit.shares_estimates_with(declared):
        after = (
            treated if chosen.fit.shares_estimates_with(explained[1]) else run_checks(chosen.fit)
        )
        after = _settle_after(after, chosen, consequences)
    untreated = tuple(
        cause
        for cause in causes
        if after[cause].status == "fail" and not CHECKS[cause].allowed_for(chosen.fit.spec)
    )
    sampled = chosen.rows_searched < len(declared.whole)
    summary = Diagnosis(
        causes,
        consequences,
        untreated,
        _applied(chosen, after),
        _rejected(chosen),
        pin(chosen.fit.spec, declared.spec, declared.whole.table),
        (say("note.search_sample", rows=chosen.rows_searched),) * sampled,
        "stationarity" in causes and bool(drifting_predictors(declared)),
    )
    return Diagnosed(summary, chosen, settled, after)


def _is_sure(found: Evidence, fit: Fit) -> bool:
    """Long tails and shared errors trip the tests far more often than their p-values say."""
    if found.status != "fail":
        return False
    return found.is_fact or (
        found.p < SEARCH.sure and not misshapen(fit) and sharing(fit).gain < price(1)
    )


def _is_explained(name: str, treated: Checked, chosen: Recommendation) -> bool:
    if name == "outliers" and "normality" in chosen.causes:
        return True  # a long tail is bound to hold far rows
    return bool(chosen.causes) and treated[name].status != "fail"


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


def _applied(chosen: Recommendation, after: Checked) -> tuple[Treatment, ...]:
    treatments = []
    for move in chosen.moves:
        fixed = move.fixes and after[move.cause].status != "fail"
        if not move.fixes:
            outcome = move.why or say("outcome.allowed_for")
        elif fixed:
            outcome = say("outcome.fixed")
        else:
            outcome = say("outcome.partly")
        treatments.append(Treatment(move.remedy, move.cause, move.action, fixed, outcome))
    return tuple(treatments)


def _rejected(chosen: Recommendation) -> tuple[Treatment, ...]:
    if not chosen.causes:
        return ()
    taken, rejected = {move.action for move in chosen.moves}, {}
    for move, gain in sorted(chosen.path.tried, key=lambda opening: -opening[1]):
        if move.action not in taken and move.action not in rejected:
            outcome = say("outcome.too_little")
            if gain > 0:
                outcome = say("outcome.beaten", share=-np.expm1(-gain / chosen.rows_searched))
            cause = move.cause if move.cause != SCALE else chosen.path.scale_cures
            rejected[move.action] = Treatment(move.remedy, cause, move.action, move.fixes, outcome)
    return tuple(rejected.values())[:MOST_REJECTED]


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
