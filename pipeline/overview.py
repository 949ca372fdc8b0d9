"""The overview of a `by` report, made once all its groups are settled."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from pipeline.analysis.effects.heterogeneity import compare_groups
from pipeline.console import reason_for
from pipeline.errors import DataError
from pipeline.formatting import counted, listed
from pipeline.publish.fingerprint import config_digest, digest
from pipeline.publish.folder import RESULTS, Content, GroupSummary, Overview, ReportFolder
from pipeline.publish.history import Entry, read_past
from pipeline.publish.records import record_bytes
from pipeline.refresh import Report, Run, source_of_groups
from pipeline.report.render import overview_files, overview_headline
from pipeline.results import LEVELS
from pipeline.results.runs import Failure, Group

GROUPS_IN_MAIL = 50


def refresh_overview(run: Run, folder: ReportFolder, reports: Sequence[Report]) -> None:
    config = run.config
    status = replace(
        Report(folder).base_status(config, run.path),
        inputs=run.inputs,
        source=source_of_groups(report.folder for report in reports),
        facts=run.facts,
        groups=tuple(report.folder.path.name for report in reports),
        failure=_failure(run, reports),
    )
    same = status.source == folder.status.source and not status.failure
    if same and not run.force and folder.is_whole():
        folder.update(status)
        return

    groups = [_group(run, report) for report in reports]
    results = [group.result for group in groups if group.result]
    if not results:
        raise DataError(
            f"no value of `{config.by}` gives a report (`{groups[0].value}`: {groups[0].problem})",
            ("by",),
        )
    differences = compare_groups(results)
    summaries = tuple(map(_summary, groups, status.groups))
    outputs = {RESULTS: record_bytes(Overview(config.by or "", summaries, differences))}
    contents = (report.folder.status.content for report in reports)
    keys = config_digest(config)
    entry = Entry(run.now, digest(keys, outputs[RESULTS], *(c.digest for c in contents if c)), keys)
    gone = [each.status.group or "" for each in folder.groups_besides(status.groups)]
    outputs |= overview_files(config, groups, differences, run.now, gone)
    headline = overview_headline(groups, differences)
    content = Content(
        run.now,
        entry.content,
        headline=f"{headline} The verdicts are those of the worst group.",
        summary="\n".join([headline, "", *_mail_lines(reports, groups)]),
        effects=max((result.verdict.effects for result in results), key=LEVELS.index),
        predictions=max((result.verdict.predictions for result in results), key=LEVELS.index),
    )
    past = read_past(folder.path)
    history = {} if past.ends_with(entry.content) else past.entry_files(entry, outputs)
    folder.publish(replace(status, content=content), outputs, history)


def _failure(run: Run, reports: Sequence[Report]) -> Failure | None:
    """For the index. The overview itself is current, and names each group's problem."""
    failed = [report for report in reports if report.error]
    if not failed:
        return None
    names = listed(f"`{report.group}`" for report in failed)
    reason = f"{len(failed):,} of {counted(len(reports), 'group')} failed ({names}), not the rest"
    contents = (report.folder.status.content for report in failed)
    return Failure(run.now, reason, min((c.made_at for c in contents if c), default=None))


def _group(run: Run, report: Report) -> Group:
    folder = report.folder
    problem = folder.status.failure.reason if folder.status.failure else None
    if report.error:  # a full disk may have kept it out of the status
        problem = reason_for(report.error, run.config)
    link = quote(f"{folder.path.name}/{folder.page}") if folder.page else None
    return Group(report.group or "", link, report.result, problem)


def _summary(group: Group, folder: str) -> GroupSummary:
    verdict = group.result.verdict if group.result else None
    levels = {"effects": verdict.effects, "predictions": verdict.predictions} if verdict else None
    return GroupSummary(group.value, folder, group.problem, levels)


def _mail_lines(reports: Sequence[Report], groups: Sequence[Group]) -> list[str]:
    if len(groups) > GROUPS_IN_MAIL:
        return []
    return [
        f"{group.value}: {group.problem or report.folder.status.verdict}"
        for report, group in zip(reports, groups, strict=True)
    ]
