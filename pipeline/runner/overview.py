"""The overview of a `by` report, made once all its groups are settled."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

from pipeline.analysis.effects.heterogeneity import compare_groups
from pipeline.errors import TooFewRowsError
from pipeline.publish import alarms, site
from pipeline.publish.files import Contents
from pipeline.publish.fingerprint import config_digest, digest
from pipeline.publish.folder import LEFT_OUT, RESULTS, Content, GroupSummary, Overview, Status
from pipeline.publish.history import METHOD, Entry, Past, last_entry, read_past
from pipeline.publish.records import record_bytes
from pipeline.report.notice import worded
from pipeline.report.render import overview_files, overview_headline
from pipeline.results import LEVELS
from pipeline.results.messages import Words, say
from pipeline.results.runs import Changes, Failure, Group, OverviewChanges
from pipeline.runner.failures import failure, kind_of
from pipeline.runner.job import Job, Report
from pipeline.runner.plan import source_of_groups

GROUPS_IN_MAIL = 50


def refresh_overview(job: Job, gone: Sequence[str]) -> None:
    folder = job.folder
    status = replace(
        job.status_of(folder),
        inputs=job.inputs,
        source=source_of_groups(report.folder for report in job.reports),
        facts=job.facts,
        groups=tuple(report.folder.path.name for report in job.reports),
        failure=_failure(job),
    )
    # A group whose own folder could not be written has left no trace in `source`.
    same = status.source == folder.status.source and bool(status.failure) == bool(
        folder.status.failure
    )
    if same and not job.force and folder.is_whole() and _lists_the_same_rows(job):
        folder.update(status)
    else:
        _publish(job, status, gone)


def _lists_the_same_rows(job: Job) -> bool:
    path = job.folder.path / LEFT_OUT
    return job.ungrouped == (path.read_bytes() if LEFT_OUT in job.folder.status.files else b"")


def _publish(job: Job, status: Status, gone: Sequence[str]) -> None:
    config, groups = job.config, list(map(_group, job.reports))
    results = [group.result for group in groups if group.result]
    if not results:
        too_few = TooFewRowsError(f"no value of `{config.by}` has enough rows for a model", ("by",))
        raise next((report.error for report in job.reports if report.error), too_few)
    differences = compare_groups(results)
    summaries = tuple(map(_summary, groups, status.groups))
    stored = record_bytes(Overview(config.by or "", summaries, differences))
    made = {
        group.value: content.digest
        for group, report in zip(groups, job.reports, strict=True)
        if group.result and (content := report.folder.status.content)
    }
    keys, past = config_digest(config), read_past(job.folder)
    entry = Entry(job.now, digest(keys, stored, *made.values()), keys, groups=made)
    entry = replace(entry, method=METHOD, anonymous=config.anonymous)
    is_new = not past.ends_with(entry.content)
    changes = _changes(job, past, made) if is_new else past.entries[-1].overview_changes
    entry = replace(entry, overview_changes=changes)
    pages = overview_files(config, groups, differences, job.now, gone, changes)
    outputs: dict[str, Contents] = {RESULTS: stored, **pages}
    if job.ungrouped:
        outputs[LEFT_OUT] = job.ungrouped
    headline = overview_headline(groups, differences, config)
    lines = [_mail_line(group) for group in groups if len(groups) <= GROUPS_IN_MAIL]
    content = Content(
        job.now,
        entry.content,
        headline,
        summary="\n".join([headline, "", *map(str, worded(lines, job.templates))]),
        effects=max((result.verdict.effects for result in results), key=LEVELS.index),
        predictions=max((result.verdict.predictions for result in results), key=LEVELS.index),
    )
    if past.lost_since:
        alarms.note_events(job.folder.path, [alarms.history_lost(fails=False)])
    earlier = site.earlier_versions(past, entry)
    links = tuple(path for _, path in earlier)
    job.folder.publish(
        replace(status, content=job.completed(content, job.facts), links=links),
        site.linked(outputs, config, False, earlier),
        site.archived(outputs, config, past, entry) if is_new else {},
    )


def _changes(job: Job, past: Past, made: dict[str, str]) -> OverviewChanges | None:
    """`made` has the digest of each current group's content."""
    if past.lost_since:
        return OverviewChanges(past.lost_since, {}, (), (), 0, "history")
    if not past.entries or (last := past.entries[-1]).conclusions:  # it was no overview
        return None
    differing = {name for name in made if made[name] != last.groups.get(name)}
    changed: dict[str, Changes] = {}
    added = []
    for report in job.reports:
        if (name := report.status.group or "") in differing:
            entry = last_entry(report.folder.path)
            # An entry of release 0.1.0 lists no groups.
            if entry and entry.changes and (name in last.groups or not last.groups):
                changed[name] = replace(entry.changes, scored=(), record=())
            else:
                added.append(name)
    lost = tuple(name for name in last.groups if name not in made)
    unchanged = len(made) - len(differing)
    return OverviewChanges(
        last.made_at,
        changed,
        tuple(added),
        lost,
        unchanged,
        "" if last.method == METHOD else "method",
    )


def _failure(job: Job) -> Failure | None:
    """For the index. The overview itself is current, and names each group's problem."""
    failed = [report.status.group for report in job.reports if report.error]
    if not failed:
        return None
    return failure("groups", job.now, job.templates, groups=failed, count=len(job.reports))


def _group(report: Report) -> Group:
    folder, job = report.folder, report.job
    # From the error itself, since a full disk may have kept it out of the status.
    failed = report.error and failure(kind_of(report.error), job.now, job.templates)
    problem = failed or folder.status.failure
    link = quote(f"{folder.path.name}/{folder.page}") if folder.page else None
    return Group(
        report.status.group or "", link, report.result, problem.reason if problem else None
    )


def _summary(group: Group, folder: str) -> GroupSummary:
    verdict = group.result.verdict if group.result else None
    levels = {"effects": verdict.effects, "predictions": verdict.predictions} if verdict else None
    return GroupSummary(group.value, folder, group.problem, levels)


def _mail_line(group: Group) -> Words:
    levels = _summary(group, "").verdict
    state = say("mail.verdict", **levels, groups=0) if levels else group.problem
    return say("mail.group", group=group.value, state=state)
