"""A real SMTP server on loopback."""

import socket
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "correct-horse"


class Mailbox:
    def __init__(self):
        self.messages, self.recipients, self.logins = [], [], []
        self.refusing = None  # the reply to DATA
        self.replies = {}  # to RCPT, by address

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.replies:
            return self.replies[address]
        if address.startswith("nobody"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.refusing:
            return self.refusing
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
