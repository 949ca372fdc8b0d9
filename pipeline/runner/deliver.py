"""Once a config's reports are stored: sound its alarms, and send its mail."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from pipeline.publish.alarms import AlarmLog, holding
from pipeline.publish.fingerprint import digest
from pipeline.results.runs import Alarm
from pipeline.runner.console import ALARM, Console
from pipeline.runner.failures import failure, kind_of
from pipeline.runner.job import Job


def deliver(job: Job, error: BaseException | None, console: Console) -> None:
    def save(log: AlarmLog) -> None:
        if job.lock:
            log.save(job.folder.path)

    details = [line for code, line in console.problems[job.path] if code]
    log = last = AlarmLog()
    with suppress(OSError):
        log = last = AlarmLog.of(job.folder.path)
    sounded: tuple[Alarm, ...] = ()
    if not error:
        log = _brought_up_to_date(last, job)
        sounded = (*log.holding, *last.untold)
    for alarm in sounded:
        group = "" if alarm.group is None else f"in group `{alarm.group}`, "
        console.complain(job.path, group + alarm.line, ALARM if alarm.fails else 0)
    if job.config.email and not isinstance(error, KeyboardInterrupt):
        from pipeline.publish.mail import Occasion, mail_if_due

        # From the error itself, since a full disk may have kept it out of the status.
        failed = failure(kind_of(error), job.now, job.templates) if error else None
        newly_failing = bool(log.failing) and log.failing != last.failing
        troubled = bool(error or sounded or newly_failing or _holding(job, ("unsound",)))
        title = job.status_of(job.folder).title
        occasion = Occasion(title, failed, sounded, troubled, details, job.templates)
        mail_if_due(job.config.email, job.folder, occasion, log, save)
    elif log != last:
        save(log)


def _brought_up_to_date(log: AlarmLog, job: Job) -> AlarmLog:
    content = job.folder.status.content
    results = content.digest if content else ""
    told = (*(log.told if log.told_of == results else ()), *log.untold)
    failing = [repr((each.status.group, kind_of(each.error))) for each in job.reports if each.error]
    return replace(
        log,
        holding=_holding(job, job.config.fail_on),
        untold=(),
        told=tuple(dict.fromkeys(told)),
        told_of=results if told else "",
        failing=digest(*failing) if failing else "",
    )


def _holding(job: Job, conditions: Collection[str]) -> tuple[Alarm, ...]:
    return tuple(
        replace(alarm, group=report.status.group)
        for report in job.reports
        if report.result
        for alarm in holding(conditions, job.config.accept, report.result)
    )
