import gzip
import socketserver
import ssl
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from pipeline.data.io import download
from pipeline.data.load import load
from pipeline.errors import DataError
from tests.data.helpers import config_in

BODY = b"Title\nx,y\n1,2\n3,4\n5,6\n"
TOKEN = "s3cret-t0ken"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        with suppress(ConnectionError):
            getattr(self, self.path[1:].partition("?")[0])()

    def answer(self, status=200, body=BODY, length=None, **headers):
        self.send_response(status)
        if length != "unknown":
            self.send_header("Content-Length", str(length or len(body)))
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def plain(self):
        self.answer()

    def packed(self):
        self.answer(body=gzip.compress(BODY), Content_Encoding="gzip")

    def moved(self):
        self.answer(302, Location="/plain")

    def flaky(self):
        self.answer(503 if len(self.server.requests) < 3 else 200)

    def cut_gzip(self):
        self.answer(body=gzip.compress(BODY * 99)[:-12], Content_Encoding="gzip")

    def cut_gzip_of_no_length(self):
        self.answer(body=gzip.compress(BODY)[:-8], length="unknown", Content_Encoding="gzip")

    def part(self):
        self.answer(206)

    def some_rows(self):
        self.answer(Content_Range="0-2/50")

    def first_page(self):
        self.answer(Link='</plain?page=2>; rel="next", </plain?page=9>; rel="last"')

    def last_page(self):
        self.answer(Link='</plain?page=1>; rel="prev"', Content_Range="0-2/3")

    def busy(self):
        self.answer(429 if len(self.server.requests) < 2 else 200, Retry_After="7")

    def busy_for_long(self):
        self.answer(503, Retry_After="3600")

    def misdirected(self):
        self.answer(302, Location="http://[/plain")

    def circle(self):
        self.answer(302, Location="/circle")

    def polish(self):
        body = "x,y\nGdańsk,1\n".encode("iso-8859-2")
        self.answer(body=body, Content_Type="text/csv; charset=ISO-8859-2")

    def mislabelled(self):
        self.answer(body="x,y\nGdańsk,1\n".encode(), Content_Type="text/csv; charset=ISO-8859-1")

    def absent(self):
        self.answer(404)

    def stalled(self):
        self.server.done.wait()

    def stalled_midway(self):
        self.answer(length=999)
        self.server.done.wait()

    def cut(self):
        self.answer(length=999)

    def cut_between_chunks(self):
        self.answer(body=b"8\r\nx,y\n1,2\n\r\n", length="unknown", Transfer_Encoding="chunked")

    def dripping(self):
        self.answer(length="unknown")
        while not self.server.done.wait(0.02):
            self.wfile.write(b"1")

    def huge(self):
        self.answer(length=10**10)

    def endless(self):
        self.answer(length="unknown")
        while not self.server.done.is_set():
            self.wfile.write(b"1,2\n" * 10_000)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as server:
        yield server


@contextmanager
def serving(server):
    with server:
        server.requests, server.done = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.done.set()
            server.shutdown()


def fetch(server, folder, path, token=TOKEN):
    url = f"http://me:{token}@127.0.0.1:{server.server_port}/{path}?key={token}"
    return load(config_in(folder, dataset=url))


@pytest.mark.parametrize("path", ["plain", "packed", "moved", "flaky", "last_page"])
def test_a_url_is_read(server, tmp_path, path):
    table = fetch(server, tmp_path, path)
    assert table.frame["y"].tolist() == [2, 4, 6]
    assert TOKEN not in repr(table.notes)


def test_a_token_comes_from_the_environment(server, tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN", TOKEN)
    fetch(server, tmp_path, "plain", "${TOKEN}")
    assert server.requests == [f"/plain?key={TOKEN}"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "limit", "message", "tries"),
    [
        ("absent", {}, "404 Not Found", 1),
        ("stalled", {"STALL_SECONDS": 0.3}, "sent nothing", 3),
        ("stalled_midway", {"STALL_SECONDS": 0.3}, "sent nothing", 3),
        ("cut", {}, "cut off", 3),
        ("cut_between_chunks", {}, "cut off", 3),
        ("cut_gzip", {}, "cut off", 3),
        ("cut_gzip_of_no_length", {}, "cut off", 3),
        ("part", {}, "only a part", 1),
        ("some_rows", {}, "only a part", 1),
        ("first_page", {}, "first page", 1),
        ("busy_for_long", {}, "wait of 3,600 seconds", 1),
        ("misdirected", {}, "redirects to", 1),
        ("circle", {}, "in a circle", 31),
        ("dripping", {"TOTAL_SECONDS": 0.2}, "took over", 1),
        ("huge", {}, "limit of 1 GB", 1),
        ("endless", {"MAX_DOWNLOAD_BYTES": 10**6}, "limit of 1 MB", 1),
    ],
)
def test_a_failed_download_is_named(server, tmp_path, monkeypatch, path, limit, message, tries):
    for name, value in limit.items():
        monkeypatch.setattr(download, name, value)
    with pytest.raises(DataError, match=message) as caught:
        fetch(server, tmp_path, path)
    assert len(server.requests) == tries
    assert TOKEN not in str(caught.value)


@pytest.mark.parametrize("path", ["polish", "mislabelled"])
def test_a_charset_is_honoured_unless_the_text_is_utf8(server, tmp_path, path):
    assert fetch(server, tmp_path, path).frame["x"].tolist() == ["Gdańsk"]


def test_the_wait_that_a_server_asks_for_is_kept(server, tmp_path, monkeypatch):
    waits = []
    monkeypatch.setattr(download.time, "sleep", waits.append)
    assert (fetch(server, tmp_path, "busy").rows_read, waits) == (3, [7])


def fetch_securely(server, folder):
    return load(config_in(folder, dataset=f"https://127.0.0.1:{server.server_address[1]}/plain"))


@pytest.mark.slow
def test_a_dropped_handshake_is_tried_again_and_blames_no_certificate(server, tmp_path):
    class HangUp(socketserver.BaseRequestHandler):
        def handle(self):
            self.server.requests.append(self.request.recv(2**16))

    with serving(socketserver.TCPServer(("127.0.0.1", 0), HangUp)) as rude:
        with pytest.raises(DataError, match="secure connection could not be set up"):
            fetch_securely(rude, tmp_path)
        assert len(rude.requests) == 3


@pytest.mark.slow
def test_certificates(server, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    secure = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    secure.socket = context.wrap_socket(secure.socket, server_side=True)
    with serving(secure):
        with pytest.raises(DataError, match="certificate is not trusted"):
            fetch_securely(secure, tmp_path)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
        with pytest.raises(DataError, match=r"REQUESTS_CA_BUNDLE.* is not there"):
            fetch_securely(secure, tmp_path)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        assert fetch_securely(secure, tmp_path).rows_read == 3
