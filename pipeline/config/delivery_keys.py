"""The keys for runs that nobody watches: guards, alarms and mail."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from pipeline.config import values
from pipeline.config.keys import CommaSeparated, Keys, Listed, Share, key
from pipeline.config.model_keys import Assumption

Alarm = Literal["unsound", "caution", "changed", Assumption]
Mailboxes = Annotated[str, values.readable_by(values.mailboxes)]


class Expect(Keys):
    max_age: Annotated[str, values.readable_by(values.duration)] | None = key(
        None, "The oldest that the latest data may be, such as 45 days."
    )
    min_rows: int | None = key(None, "The fewest usable rows.", ge=0)
    max_missing: Annotated[str, values.readable_by(values.count_or_share)] | None = key(
        None, "The most rows that may be absent or incomplete: a count, or such as 5%."
    )
    max_loss: Share = key(
        1 / 3, "The share of the last good run's usable rows that may go.", ge=0, le=1
    )


class Email(Keys):
    to: Annotated[tuple[Mailboxes, ...], Listed] = key(..., "The recipients.", min_length=1)
    operator: Annotated[tuple[Mailboxes, ...], Listed] = key((), "Who gets a failure's details.")
    sender: Mailboxes = key(..., "The sender.", alias="from")
    server: Annotated[str, values.readable_by(values.mail_server)] = key(
        ..., "host, host:port or smtps://host:port."
    )
    tls: bool = key(True, "false sends the mail, and any password, unencrypted.")
    user: str | None = key(None, "The login.")
    password: str | None = key(None, "Its password. Write ${NAME} to read it from the environment.")
    when: Literal["always", "changed", "problem"] = key("always", "After which runs to send it.")

    @model_validator(mode="after")
    def _whole_login(self) -> Self:
        if bool(self.user) != bool(self.password):
            raise ValueError("needs both `user` and `password` to log in, or neither")
        return self


class DeliveryKeys(Keys):
    expect: Expect = key(Expect.model_construct(), "What the data must satisfy, or the run fails.")
    accept: Annotated[tuple[Assumption, ...], CommaSeparated] = key(
        (), "Assumptions known to fail: still shown, no longer alarming."
    )
    fail_on: Annotated[tuple[Alarm, ...], CommaSeparated] = key((), "What makes the exit code 3.")
    anonymous: bool = key(False, "true keeps ids and single rows' values out of every output.")
    email: Email | None = key(None, "Mail the summary, with the page attached.")
