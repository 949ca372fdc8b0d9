import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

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
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.done = [], threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.done.set()
        server.shutdown()


def fetch(server, folder, path, token=TOKEN):
    url = f"http://me:{token}@127.0.0.1:{server.server_port}/{path}?key={token}"
    return load(config_in(folder, dataset=url))


@pytest.mark.parametrize("path", ["plain", "packed", "moved", "flaky"])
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
