"""Config values with a syntax of their own. Each reader raises ValueError with the mend."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import AfterValidator

if TYPE_CHECKING:
    from email.headerregistry import Address

NUMBER = r"(\d{1,9}(?:\.\d+)?|\.\d+)"
# The longest that each unit can be, so that "1 month" holds in every month.
DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
SHORT_UNITS = {"": "day", "h": "hour", "d": "day", "w": "week", "y": "year"}
IMPLICIT_TLS_PORT = 465


def readable_by(reader: Callable[[str], object]) -> AfterValidator:
    """Keep the text, once `reader` accepts it. Text with `${NAME}` is read when it is used."""

    def check(text: str) -> str:
        if "${" not in text or reader not in (mailboxes, mail_server):
            reader(text)
        return text

    return AfterValidator(check)


def duration(text: str) -> timedelta:
    match = re.fullmatch(NUMBER + r"\s*([a-z]*)", text.strip().lower())
    unit = SHORT_UNITS.get(match[2], match[2].removesuffix("s")) if match else ""
    if not match or unit not in DAYS:
        raise ValueError("must be a length of time, such as `36 hours`, `45 days` or `2 months`")
    return timedelta(days=min(float(match[1]) * DAYS[unit], timedelta.max.days))


def share(text: str) -> float:
    """A share written as 0.05 or 5%."""
    match = re.fullmatch(NUMBER + r"\s*(%?)", text.strip())
    if not match or (value := float(match[1]) / (100 if match[2] else 1)) > 1:
        raise ValueError("must be a share, such as `0.05` or `5%`")
    return value


def count_or_share(text: str) -> int | float:
    """A whole number is a count."""
    try:
        return int(text) if text.isdecimal() else share(text)
    except ValueError:
        raise ValueError("must be a number of rows, or a share such as `5%`") from None


def mailboxes(text: str) -> "tuple[Address, ...]":
    from email.errors import ObsoleteHeaderDefect
    from email.headerregistry import Address
    from email.policy import SMTP

    try:
        header = SMTP.header_factory("to", text.replace(";", ","))
        found = tuple(
            Address(each.display_name, each.username, _in_ascii(each.domain))
            for each in header.addresses
        )
    except Exception:  # the standard parser raises many kinds on malformed text
        found = ()
    # A full stop in a name, as in Acme Inc., is obsolete syntax, which is written out in quotes.
    if not found or not all(isinstance(each, ObsoleteHeaderDefect) for each in header.defects):
        raise ValueError("must be an address, such as `ann@example.org`")
    return found


def _in_ascii(domain: str) -> str:
    """By IDNA 2008. Python's own codec is older, and turns straße.de into another domain."""
    if domain.isascii():
        return domain
    import idna

    return idna.encode(domain, uts46=True).decode()


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int | None
    implicit_tls: bool  # TLS from the first byte, rather than after STARTTLS


def mail_server(text: str) -> MailServer:
    try:
        url = urlsplit(text if "://" in text else f"smtp://{text}")
        if url.scheme in ("smtp", "smtps") and url.hostname and "@" not in text:
            implicit = url.scheme == "smtps" or url.port == IMPLICIT_TLS_PORT
            return MailServer(_in_ascii(url.hostname), url.port, implicit)
    except ValueError:
        pass
    raise ValueError("must be `host`, `host:port` or `smtps://host:port`")
