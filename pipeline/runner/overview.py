"""The overview of a `by` report, made once all its groups are settled."""

from dataclasses import replace
from urllib.parse import quote

from pipeline.analysis.effects.heterogeneity import compare_groups
from pipeline.errors import DataError
from pipeline.publish.fingerprint import config_digest, digest
from pipeline.publish.folder import RESULTS, Content, GroupSummary, Overview
from pipeline.publish.history import Entry, read_past
from pipeline.publish.records import record_bytes
from pipeline.report.render import overview_files, overview_headline
from pipeline.report.wording import wording
from pipeline.results import LEVELS
from pipeline.results.messages import Message, say
from pipeline.results.runs import Failure, Group
from pipeline.runner.console import reason_for
from pipeline.runner.job import Job, Report
from pipeline.runner.plan import source_of_groups

GROUPS_IN_MAIL = 50


def mark_gone_groups(job: Job) -> list[str]:
    """Return those that had a report until this run."""
    gone = job.folder.groups_besides(r.folder.path.name for r in job.reports if job.config.by)
    failure = Failure(job.now, wording().text(say("failure.gone")), None, "gone")
    job.folder.fail_groups(failure, gone)
    return [each.status.group or "" for each in gone if each.path.name in job.folder.status.groups]


def refresh_overview(job: Job) -> None:
    config, folder, reports = job.config, job.folder, job.reports
    status = replace(
        job.status_of(folder),
        inputs=job.inputs,
        source=source_of_groups(report.folder for report in reports),
        facts=job.facts,
        groups=tuple(report.folder.path.name for report in reports),
        failure=_failure(job),
    )
    same = status.source == folder.status.source and not status.failure
    if same and not job.force and folder.is_whole():
        folder.update(status)
        return

    groups = list(map(_group, reports))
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
    entry = Entry(job.now, digest(keys, outputs[RESULTS], *(c.digest for c in contents if c)), keys)
    gone = [each.status.group or "" for each in folder.groups_besides(status.groups)]
    outputs |= overview_files(config, groups, differences, job.now, gone)
    headline = overview_headline(groups, differences, config)
    lines = map(_mail_line, groups) if len(groups) <= GROUPS_IN_MAIL else ()
    content = Content(
        job.now,
        entry.content,
        headline=wording().text(say("site.worst_group", headline=headline)),
        summary="\n".join([headline, "", *map(wording().text, lines)]),
        effects=max((result.verdict.effects for result in results), key=LEVELS.index),
        predictions=max((result.verdict.predictions for result in results), key=LEVELS.index),
    )
    past = read_past(folder.path)
    history = {} if past.ends_with(entry.content) else past.entry_files(entry, outputs)
    folder.publish(replace(status, content=content), outputs, history)


def _failure(job: Job) -> Failure | None:
    """For the index. The overview itself is current, and names each group's problem."""
    failed = [report for report in job.reports if report.error]
    if not failed:
        return None
    names = [f"`{report.status.group}`" for report in failed]
    reason = wording().text(say("failure.groups", groups=names, count=len(job.reports)))
    contents = (report.folder.status.content for report in failed)
    oldest = min((c.made_at for c in contents if c), default=None)
    return Failure(job.now, reason, oldest, "groups")


def _group(report: Report) -> Group:
    folder = report.folder
    problem = folder.status.failure.reason if folder.status.failure else None
    if report.error:  # a full disk may have kept it out of the status
        problem = reason_for(report.error, report.job.config)
    link = quote(f"{folder.path.name}/{folder.page}") if folder.page else None
    return Group(report.status.group or "", link, report.result, problem)


def _summary(group: Group, folder: str) -> GroupSummary:
    verdict = group.result.verdict if group.result else None
    levels = {"effects": verdict.effects, "predictions": verdict.predictions} if verdict else None
    return GroupSummary(group.value, folder, group.problem, levels)


def _mail_line(group: Group) -> Message:
    verdict = group.result and say("mail.verdict", **vars(group.result.verdict), groups=0)
    return say("mail.group", group=group.value, state=group.problem or verdict)
