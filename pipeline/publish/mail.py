"""Send a report's summary, with its page attached."""

import smtplib
import ssl
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import localtime, make_msgid

from pipeline.config import values
from pipeline.config.delivery_keys import Email
from pipeline.config.environment import expand
from pipeline.errors import ConfigError, PipelineError
from pipeline.formatting import day_and_time, listed
from pipeline.publish.fingerprint import digest
from pipeline.publish.folder import ReportFolder, Status
from pipeline.report.wording import wording
from pipeline.results.messages import Message, Words, say
from pipeline.results.runs import Failure

TIMEOUT_SECONDS = 30
SUBMISSION_PORT, PLAIN_PORT = 587, 25


@dataclass(frozen=True)
class Occasion:
    """How this run ended."""

    failure: Failure | None
    alarms: Sequence[Message]
    unsound: bool
    renewed: bool


@dataclass(frozen=True)
class Route:
    """The `email` keys, with the environment filled in."""

    sender: Address
    to: tuple[Address, ...]
    server: values.MailServer
    tls: bool
    login: tuple[str, str] | None


def route_of(email: Email) -> Route:
    def filled(key: str, text: str | None) -> str:
        return expand(text or "", ("email", key))

    try:
        key = "from"
        sender = values.mailboxes(filled(key, email.sender))[0]
        key = "to"
        to = tuple(box for text in email.to for box in values.mailboxes(filled(key, text)))
        key = "server"
        server = values.mail_server(filled(key, email.server))
    except ValueError as error:
        raise ConfigError(f"`{key}` {error}", ("email", key)) from None
    login = (filled("user", email.user), filled("password", email.password))
    return Route(sender, to, server, email.tls, login if email.user else None)


def mail_if_due(email: Email, folder: ReportFolder, occasion: Occasion) -> None:
    status, failure = folder.status, occasion.failure
    told = digest(status.content.digest if status.content else "", failure.code if failure else "")
    troubled = bool(failure or occasion.alarms or occasion.unsound)
    due = {"always": True, "changed": told != status.mailed, "problem": troubled}[email.when]
    if not (due or status.mail_owed):
        return
    # Owed before it is sent, so that a kill, like a refusal, leads to another try.
    with suppress(OSError):  # a full disk is itself worth a mail
        folder.update(replace(status, mail_owed=True))
    route = route_of(email)
    refused = _send(route, _message(route, folder, occasion))
    folder.update(replace(status, mailed=told, mail_owed=False))
    if refused:  # the others have it, so it is not sent again
        raise PipelineError(f"the mail server refused {listed(refused)}", ("email", "to"))


def _message(route: Route, folder: ReportFolder, occasion: Occasion) -> EmailMessage:
    status = folder.status
    message = EmailMessage(policy=SMTP.clone(cte_type="7bit"))
    # A header is one line, and text shaped like an encoded word must not be decoded into more.
    title = " ".join((status.title or folder.path.name).split()).replace("=?", "= ?")
    message["Subject"] = wording().text(_subject(title, status, occasion))
    message["From"], message["To"] = route.sender, route.to
    message["Date"], message["Message-ID"] = localtime(), make_msgid(domain=route.sender.domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content("\n\n".join(map(wording().text, _paragraphs(status, occasion))))
    if folder.page and (page := folder.path / folder.page).exists():
        message.add_attachment(
            page.read_bytes(),
            maintype="text",
            subtype="html" if page.suffix == ".html" else "markdown",
            params={"charset": "utf-8"},
            filename=" ".join(page.name.split()),
        )
    return message


def _subject(title: str, status: Status, occasion: Occasion) -> Message:
    if occasion.failure or not status.content:
        return say("mail.subject.failed", title=title)
    verdict = say("mail.verdict", **vars(status.content), groups=len(status.groups))
    return say("mail.subject", title=title, alarm=bool(occasion.alarms), verdict=verdict)


def _paragraphs(status: Status, occasion: Occasion) -> Iterator[Words]:
    if failure := occasion.failure:
        yield say("mail.failed", day=f"{failure.at:%d %B %Y}", reason=failure.reason)
    yield from (say("mail.alarm", alarm=alarm) for alarm in occasion.alarms)
    if content := status.content:
        if not occasion.renewed:
            made = day_and_time(content.made_at)
            yield say("mail.stale" if failure else "mail.unchanged", made=made)
        yield content.summary


def _send(route: Route, message: EmailMessage) -> list[str]:
    """Return the recipients that the server refused, if it took the mail for others."""
    try:
        with closing(_connect(route)) as server:
            if route.tls and not route.server.implicit_tls:
                server.starttls(context=ssl.create_default_context())
            if route.login:
                server.login(*route.login)
            refused = server.send_message(message)
            with suppress(OSError):  # it has the mail, however it says goodbye
                server.quit()
            return list(refused)
    except (OSError, UnicodeError) as error:
        raise PipelineError(
            f"the mail was not sent: {_cause(error)}. The next run will try again", ("email",)
        ) from error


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
