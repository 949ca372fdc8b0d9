"""Mail a report's summary and page to its readers, and a failure's details to its operator."""

import smtplib
import ssl
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import localtime, make_msgid
from pathlib import Path

from pipeline.config import values
from pipeline.config.delivery_keys import Email
from pipeline.config.environment import expand
from pipeline.errors import ConfigError, PipelineError
from pipeline.formatting import day, day_and_time, listed
from pipeline.publish.alarms import AlarmLog
from pipeline.publish.fingerprint import digest
from pipeline.publish.folder import PAGES, ReportFolder, Status
from pipeline.report.notice import alarm_words, alone, worded
from pipeline.results.messages import Words, say
from pipeline.results.runs import Alarm, Failure

TIMEOUT_SECONDS = 30
SUBMISSION_PORT, PLAIN_PORT = 587, 25
MOST_ALARMS = 50
MEDIA_TYPES = {
    ".html": "text/html",
    ".md": "text/markdown",
    ".pdf": "application/pdf",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


@dataclass(frozen=True)
class Occasion:
    """How this run ended."""

    title: str
    failure: Failure | None  # of the whole report
    alarms: Sequence[Alarm]
    troubled: bool  # whether `when: problem` holds
    details: Sequence[str]  # of what failed, for the operator alone
    templates: Path | None


@dataclass(frozen=True)
class Route:
    """The `email` keys, with the environment filled in."""

    sender: Address
    to: tuple[Address, ...]
    operator: tuple[Address, ...]
    server: values.MailServer
    tls: bool
    login: tuple[str, str] | None


def route_of(email: Email) -> Route:
    def filled(key: str, text: str | None) -> str:
        return expand(text or "", ("email", key))

    try:
        boxes = {}
        for key, texts in {
            "from": [email.sender],
            "to": email.to,
            "operator": email.operator,
        }.items():
            boxes[key] = tuple(box for text in texts for box in values.mailboxes(filled(key, text)))
        key = "server"
        server = values.mail_server(filled(key, email.server))
    except ValueError as error:
        raise ConfigError(f"`{key}` {error}", ("email", key)) from None
    login = (filled("user", email.user), filled("password", email.password)) if email.user else None
    return Route(boxes["from"][0], boxes["to"], boxes["operator"], server, email.tls, login)


def mail_if_due(
    email: Email,
    folder: ReportFolder,
    occasion: Occasion,
    log: AlarmLog,
    save: Callable[[AlarmLog], None],
) -> None:
    """Save `log`, with what is still owed to each recipient."""
    route, content, failure = route_of(email), folder.status.content, occasion.failure
    told = digest(content.digest if content else "", failure.code if failure else "")
    news = told != log.mailed or bool(set(occasion.alarms) - set(log.holding))
    due = {"always": True, "changed": news, "problem": occasion.troubled}[email.when]
    operators = route.operator if occasion.details else ()
    everyone = {box.addr_spec: box in operators for box in (*route.to, *operators)}

    letters: dict[tuple, list[str]] = {}  # those who are owed the same share one mail
    owed = {}
    for address, is_operator in everyone.items():
        missed = log.owed.get(digest(address))
        if due or missed is not None:
            letters.setdefault((missed, is_operator), []).append(address)
            owed[digest(address)] = tuple(dict.fromkeys((*(missed or ()), *occasion.alarms)))
    # Owed before it is sent, so that a kill, like a refusal, leads to another try.
    log = replace(log, mailed=told if due else log.mailed, owed=owed)
    with suppress(OSError):  # a full disk is itself worth a mail
        save(log)
    problems = []
    for (missed, is_operator), addresses in letters.items():
        message = _message(route, folder, occasion, missed, is_operator)
        try:
            refused = _send(route, message, addresses)
        except (OSError, UnicodeError) as error:
            problems.append(f"the mail was not sent: {_cause(error)}. The next run will try again")
            continue
        later = [address for address, code in refused.items() if code < 500]
        if never := [address for address in refused if address not in later]:
            problems.append(f"the mail server refused {listed(never)}")
        if later:
            problems.append(f"the mail server put off {listed(later)}; the next run will try again")
        for address in set(addresses).difference(later):
            del owed[digest(address)]
        with suppress(OSError):
            save(log)
    if problems:
        raise PipelineError("; ".join(dict.fromkeys(problems)), ("email",))


def _message(
    route: Route,
    folder: ReportFolder,
    occasion: Occasion,
    missed: Sequence[Alarm] | None,
    is_operator: bool,
) -> EmailMessage:
    """`missed` is what an earlier mail failed to bring, or None if none failed."""
    subject = _subject(folder.status, occasion, alarm=bool(occasion.alarms or missed))
    details: list[Words] = [say("mail.details"), *occasion.details] if is_operator else []
    said = [subject, *_paragraphs(folder, occasion, missed), *details]
    title, *body = map(str, worded(said, occasion.templates))
    message = EmailMessage(policy=SMTP.clone(cte_type="7bit"))
    # A header is one line, and text shaped like an encoded word must not be decoded into more.
    message["Subject"] = " ".join(title.split()).replace("=?", "= ?")
    message["From"], message["To"] = route.sender, route.operator if is_operator else route.to
    message["Date"], message["Message-ID"] = localtime(), make_msgid(domain=route.sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content("\n\n".join(body))
    # After a failure there is nothing fresh to attach, and the stored page may lack its notice.
    names = [] if occasion.failure or not folder.page else [folder.page, *folder.documents]
    for path in (folder.path / name for name in dict.fromkeys(names)):
        content, is_page = path.read_bytes(), path.suffix in PAGES.values()
        message.add_attachment(
            alone(content, path.suffix) if is_page else content,
            *MEDIA_TYPES[path.suffix].split("/"),
            params={"charset": "utf-8"} if is_page else None,
            filename=" ".join(path.name.split()),
        )
    return message


def _subject(status: Status, occasion: Occasion, alarm: bool) -> Words:
    if occasion.failure or not status.content:
        return say("mail.subject.failed", title=occasion.title)
    levels = {"effects": status.content.effects, "predictions": status.content.predictions}
    verdict = say("mail.verdict", **levels, groups=len(status.groups))
    code = "mail.subject.groups" if status.failure else "mail.subject"
    return say(code, title=occasion.title, alarm=alarm, verdict=verdict)


def _paragraphs(
    folder: ReportFolder, occasion: Occasion, missed: Sequence[Alarm] | None
) -> Iterator[Words]:
    content, failure = folder.status.content, occasion.failure
    if failure:
        yield say("mail.failed", day=day(failure.at), reason=failure.reason)
    elif folder.status.failure:
        yield say("index.groups_failed", reason=folder.status.failure.reason)
    earlier = [alarm for alarm in missed or () if alarm not in occasion.alarms]
    for code, alarms in (("mail.alarm", occasion.alarms), ("mail.earlier_alarm", earlier)):
        yield from (say(code, alarm=words) for words in alarm_words(alarms, MOST_ALARMS))
    if content and failure:
        yield say("mail.stale", made=day_and_time(content.made_at))
    elif content:
        if not folder.rewritten:
            code = "mail.unchanged" if missed is None else "mail.late"
            yield say(code, made=day_and_time(content.made_at))
        yield content.summary


def _send(route: Route, message: EmailMessage, addresses: list[str]) -> dict[str, int]:
    """Return the server's code for each address that it refused, if it took the mail for others."""
    with closing(_connect(route)) as server:
        if route.tls and not route.server.implicit_tls:
            server.starttls(context=ssl.create_default_context())
        if route.login:
            server.login(*route.login)
        refused = server.send_message(message, to_addrs=addresses)
        with suppress(OSError):  # it has the mail, however it says goodbye
            server.quit()
        return {address: code for address, (code, _) in refused.items()}


def _connect(route: Route) -> smtplib.SMTP:
    host, port = route.server.host, route.server.port
    if route.server.implicit_tls:
        context = ssl.create_default_context()
        return smtplib.SMTP_SSL(host, port or 0, timeout=TIMEOUT_SECONDS, context=context)
    port = port or (SUBMISSION_PORT if route.tls else PLAIN_PORT)
    return smtplib.SMTP(host, port, timeout=TIMEOUT_SECONDS)


def _cause(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"the server's certificate is not trusted ({error.verify_message}); check `server`, "
            "or set SSL_CERT_FILE to the certificate of your own authority"
        )
    if isinstance(error, smtplib.SMTPNotSupportedError) and "STARTTLS" in str(error):
        return "the server offers no TLS; use a port that does, or set `tls: false`"
    if isinstance(error, smtplib.SMTPAuthenticationError):
        return "the server refused the login; check `user` and `password`"
    if isinstance(error, UnicodeEncodeError):
        return "`user` and `password` may hold only ASCII characters"
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        reply = next(iter(error.recipients.values()))[1].decode(errors="replace")
        return f"the server refused every recipient ({reply}); check `to`"
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        reply = said.decode(errors="replace") if isinstance(said, bytes) else said
        return f"the server refused it ({error.smtp_code} {reply})"
    return f"{getattr(error, 'strerror', None) or error}; check `server`"
