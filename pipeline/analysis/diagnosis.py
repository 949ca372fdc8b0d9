"""Bring the checks and the search to one account: causes, their consequences, and the treatment."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.analysis.checks import CHECKS, run_checks
from pipeline.analysis.checks.base import Evidence
from pipeline.analysis.model import Fit
from pipeline.analysis.recommendation import EVERY_REMEDY, Recommendation, explain, recommend
from pipeline.analysis.remedies.base import SCALE
from pipeline.analysis.sample import Sample
from pipeline.analysis.scoring import misshapen, price
from pipeline.analysis.shared_errors import sharing
from pipeline.analysis.spec import pin
from pipeline.analysis.unit_root import drifting_predictors
from pipeline.formatting import counted, percent
from pipeline.results import Diagnosis, Finding, Treatment

# A check that still fails after treatment is a cause of its own only on this much evidence.
SURE = 2e-4
MOST_REJECTED = 6
REMARKS = {
    "pass": "",
    "skipped": "",
    "caution": "That is worth knowing, but unlikely to change the conclusions.",
    "fail": "That is large enough to matter.",
}
NAMED_BY_SEARCH = "A model that allows for this fault fits clearly better."
Checked = dict[str, Evidence]


@dataclass(frozen=True)
class Diagnosed:
    summary: Diagnosis
    recommendation: Recommendation
    before: Checked  # of the declared model
    after: Checked  # of the recommended one


def diagnose(declared: Fit, asked: Sample | None) -> Diagnosed:
    before = run_checks(declared)
    explained = explain(declared, asked, EVERY_REMEDY)
    treated = before if explained[1] is declared else run_checks(explained[1])
    failing = (name for name, found in before.items() if found.status == "fail")
    # A plain fact, such as two predictors that repeat each other, is nothing's consequence.
    more = tuple(
        name for name in failing if before[name].is_fact or _is_sure(treated[name], explained[1])
    )
    chosen = recommend(declared, asked, explained, more)
    causes = chosen.causes
    consequences = {
        name: _behind(name, causes)
        for name, found in before.items()
        if name not in causes and found.status == "fail" and _is_explained(name, treated, chosen)
    }
    settled = {
        name: _settle(found, name in causes, name in consequences) for name, found in before.items()
    }
    after = settled
    if chosen.fit.solution is not declared.solution:
        after = treated if chosen.fit.solution is explained[1].solution else run_checks(chosen.fit)
        after = _settle_after(after, chosen, consequences)
    untreated = tuple(
        cause
        for cause in causes
        if after[cause].status == "fail" and not _is_allowed_for(cause, chosen)
    )
    notes = []
    if chosen.rows_searched < len(declared.whole):
        notes.append(
            "The search for a remedy used a seeded sample of "
            f"{counted(chosen.rows_searched, 'row')}. "
            "Every estimate and test uses all the rows."
        )
    summary = Diagnosis(
        causes,
        consequences,
        untreated,
        _applied(chosen, after),
        _rejected(chosen),
        pin(chosen.fit.spec, declared.spec, declared.whole.table),
        tuple(notes),
        "stationarity" in causes and bool(drifting_predictors(declared)),
    )
    return Diagnosed(summary, chosen, settled, after)


def _is_sure(found: Evidence, fit: Fit) -> bool:
    """Long tails and shared errors trip the tests far more often than their p-values say."""
    if found.status != "fail":
        return False
    return found.is_fact or (found.p < SURE and not misshapen(fit) and sharing(fit).gain < price(1))


def _is_explained(name: str, treated: Checked, chosen: Recommendation) -> bool:
    if name == "outliers" and "normality" in chosen.causes:
        return True  # a long tail is bound to hold far rows
    return bool(chosen.causes) and treated[name].status != "fail"


def _behind(name: str, causes: tuple[str, ...]) -> str:
    if name == "outliers" and "normality" in causes:
        return "normality"
    return causes[0]


def _settle(found: Evidence, is_cause: bool, is_consequence: bool) -> Evidence:
    """A check fails exactly when it is a cause or the consequence of one."""
    if is_cause and found.status != "fail":
        size = "" if found.status == "skipped" else found.size
        return replace(found, status="fail", size=size, remark=NAMED_BY_SEARCH)
    if found.status == "fail" and not (is_cause or is_consequence):
        return replace(found, status="caution", remark="The evidence is too thin to act on.")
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


def _is_allowed_for(cause: str, chosen: Recommendation) -> bool:
    spec = chosen.fit.spec
    robust = bool(spec.cluster) or spec.errors in ("robust", "hac")
    return {
        "constant_variance": robust,
        "independence": bool(spec.cluster) or spec.errors == "hac",
        "normality": spec.intervals == "empirical",
    }.get(cause, False)


def _applied(chosen: Recommendation, after: Checked) -> tuple[Treatment, ...]:
    treatments = []
    for move in chosen.moves:
        fixed = move.fixes and after[move.cause].status != "fail"
        if not move.fixes:
            outcome = (
                move.why or "The errors stay as they are, but the ranges take account of them."
            )
        elif fixed:
            outcome = "The check then no longer fails."
        else:
            outcome = "It fits clearly better, but some of the fault remains."
        treatments.append(Treatment(move.remedy, move.cause, move.action, fixed, outcome))
    return tuple(treatments)


def _rejected(chosen: Recommendation) -> tuple[Treatment, ...]:
    if not chosen.causes:
        return ()
    taken, rejected = {move.action for move in chosen.moves}, {}
    for move, gain in sorted(chosen.path.tried, key=lambda opening: -opening[1]):
        if move.action not in taken and move.action not in rejected:
            outcome = "It gains too little to be worth the added complexity."
            if gain > 0:
                narrower = percent(-np.expm1(-gain / chosen.rows_searched))
                outcome = (
                    f"Alone it narrows the errors by about {narrower}, but what was chosen "
                    "does better."
                )
            cause = move.cause if move.cause != SCALE else chosen.path.scale_cures
            rejected[move.action] = Treatment(move.remedy, cause, move.action, move.fixes, outcome)
    return tuple(rejected.values())[:MOST_REJECTED]


def findings(checked: Checked) -> dict[str, Finding]:
    found = {}
    for check in CHECKS:
        evidence = checked[check.id]
        remark = REMARKS[evidence.status] if evidence.remark is None else evidence.remark
        reason = f"{evidence.size} {remark}".strip()
        found[check.id] = Finding(
            check.title,
            check.fault,
            check.question,
            evidence.status,
            reason,
            check.stakes,
            evidence.tests,
        )
    return found
