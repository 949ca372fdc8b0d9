"""What a PostgreSQL connection needs, beyond what every database does."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.adapt import Buffer, Loader
from psycopg.pq import Format

from pipeline.data.cells import Origin
from pipeline.results.messages import say

DATE_TYPES = ("date", "timestamp", "timestamptz")


@contextmanager
def session(connection: psycopg.Connection[Any], origin: Origin, seconds: int) -> Iterator[None]:
    """The server's own timeout starts anew for each batch of rows, so a timer keeps the total."""

    class DateOrBlank(Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            usual: Any = psycopg.adapters.get_loader(oid, Format.TEXT)
            self.usual = usual(oid, context)

        def load(self, data: Buffer) -> Any:
            if data[-8:] != b"infinity":
                return self.usual.load(data)
            origin.note(say("data.infinite_dates"))
            return None

    def cancel() -> None:
        with suppress(psycopg.Error):
            connection.cancel()

    for name in DATE_TYPES:
        connection.adapters.register_loader(name, DateOrBlank)
    connection.execute(f"SET LOCAL statement_timeout = {seconds * 1000}")
    timer = threading.Timer(seconds, cancel)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
