"""Mail, against a real SMTP server on loopback."""

import socket
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.helpers import csv_text, files_under, line_rows

PASSWORD = "correct-horse"
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")


class Mailbox:
    def __init__(self):
        self.messages, self.recipients, self.logins = [], [], []
        self.refusing = False

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return "451 Try again later"
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        self.recipients.append(envelope.rcpt_tos)
        return "250 OK"

    def authenticate(self, server, session, envelope, mechanism, login):
        self.logins.append(login.password.decode())
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    def last_text(self):
        return self.messages[-1].get_body(["plain"]).get_content()


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Start a server. Return its mailbox, and the `email` keys that reach it."""
    authority, running = trustme.CA(), []
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("MAIL_PASSWORD", PASSWORD)

    def serve(tls="starttls", issuer=authority, name="127.0.0.1"):
        context, box = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), Mailbox()
        issuer.issue_cert(name).configure_cert(context)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        keys = {"to": "ann@example.org", "from": "bot@example.org", "server": f"127.0.0.1:{port}"}
        options = {}
        if tls == "starttls":
            options = {"tls_context": context, "require_starttls": True, "auth_required": True}
            keys |= {"user": "bot", "password": "${MAIL_PASSWORD}"}
        elif tls == "implicit":
            options, keys["server"] = {"ssl_context": context}, f"smtps://127.0.0.1:{port}"
        options |= {"authenticator": box.authenticate, "server_hostname": "localhost"}
        running.append(Controller(box, "127.0.0.1", port, ready_timeout=60, **options))
        running[-1].start()
        return box, keys

    yield serve
    for server in running:
        server.stop()


def test_the_summary_and_page_go_over_tls_with_a_login(project, serve):
    box, email = serve()
    email["to"] = ["Ann Größe <ann@example.org>", "bo@example.org; cy@example.org"]
    done = project.run(project.config(email=email, formats=["html"], title="Sales"))
    assert (done.code, done.err) == (0, "")
    [message] = box.messages
    [attachment] = message.iter_attachments()
    assert box.logins == [PASSWORD]
    assert box.recipients == [["ann@example.org", "bo@example.org", "cy@example.org"]]
    assert message["Subject"].startswith("Sales: effects ")
    assert project.json("sales/status.json")["content"]["headline"] in box.last_text()
    assert attachment.get_filename() == "sales.html"
    assert attachment.get_payload(decode=True) == (project.out / "sales/sales.html").read_bytes()
    stored = str(files_under(project.out))
    assert PASSWORD not in stored
    assert "example.org" not in stored


def test_tls_from_the_first_byte(project, serve):
    box, email = serve("implicit")
    assert project.run(project.config(email=email)).code == 0
    assert len(box.messages) == 1


@pytest.mark.parametrize(
    "title",
    [
        "Größe\r\nBcc: eve@example.org\n\nbody",
        "Größe\u2028Bcc: eve@example.org",
        "Größe =?utf-8?q?=0D=0ABcc:_eve@example.org?=",
    ],
)
def test_a_title_stays_one_header(project, serve, title):
    box, email = serve()
    assert project.run(project.config(email=email, title=title)).code == 0
    [message] = box.messages
    assert message["Subject"].startswith("Größe ")
    assert "eve@example.org" in message["Subject"]
    assert (message["Bcc"], box.recipients) == (None, [["ann@example.org"]])


@pytest.mark.parametrize("wrong", [{"issuer": trustme.CA()}, {"name": "example.org"}])
@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_an_unverified_server_gets_nothing(project, serve, tls, wrong):
    box, email = serve(tls, **wrong)
    done = project.run(project.config(email=email))
    assert (done.code, "certificate is not trusted" in done.err) == (1, True)
    assert (box.logins, box.messages) == ([], [])


def test_no_tls_must_be_asked_for(project, serve):
    box, email = serve(tls=None)
    done = project.run(project.config(email=email))
    assert (done.code, "`tls: false`" in done.err, box.messages) == (1, True, [])
    assert project.run(project.config(email=email | {"tls": False})).code == 0
    assert len(box.messages) == 1


def test_a_wrong_password(project, serve):
    box, email = serve()
    done = project.run(project.config(email=email | {"password": "wrong-horse"}), "--verbose")
    assert (done.code, "refused the login" in done.err, box.messages) == (1, True, [])
    assert "wrong-horse" not in done.err


def test_a_refused_mail_loses_no_report_and_is_sent_by_the_next_run(project, serve):
    box, email = serve()
    config = project.config(email=email | {"when": "changed"})
    box.refusing = True
    done = project.run(config)
    assert (done.code, "451" in done.err) == (1, True)
    assert round(project.slope()) == 2
    assert project.json("sales/status.json")["failure"] is None
    box.refusing = False
    assert [project.run(config).code, project.run(config).code] == [0, 0]
    assert (len(box.messages), len(project.entries())) == (1, 1)


def test_one_wrong_recipient_is_named_and_the_rest_are_not_mailed_twice(project, serve):
    box, email = serve()
    email |= {"to": ["nobody@example.org", "ann@example.org"], "when": "changed"}
    done = project.run(project.config(email=email))
    assert (done.code, "refused nobody@example.org" in done.err) == (1, True)
    project.run(project.config(email=email))
    assert box.recipients == [["ann@example.org"]]


@pytest.mark.parametrize(
    ("when", "sent"),
    [
        ("always", [1, 1, 1, 1, 1, 1]),
        ("changed", [1, 0, 1, 1, 0, 1]),
        ("problem", [0, 0, 0, 1, 1, 0]),
    ],
)
def test_when(project, serve, when, sent):
    box, email = serve()
    first, second = (csv_text("x,y", line_rows(count)) for count in (40, 41))
    for data, count in zip([first, first, second, "x,y\n", "x,y\n", second], sent, strict=True):
        box.messages.clear()
        done = project.run(project.config(data=data, email=email | {"when": when}))
        assert len(box.messages) == count
        if count:
            assert ("refresh failed" in box.messages[0]["Subject"]) == bool(done.code)
            assert ("may be out of date" in box.last_text()) == bool(done.code)
