"""Run one query through SQLAlchemy, on a connection that cannot write."""

import re
import sqlite3
import time
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import sqlalchemy
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from pipeline.config.environment import expand
from pipeline.config.paths import local_path
from pipeline.data.cells import Origin, from_objects
from pipeline.data.io.sheet import Sheet, in_memory
from pipeline.errors import ConfigError

CONNECT_SECONDS = 30
QUERY_SECONDS = 600
MAX_QUERY_CELLS = 50_000_000
BATCH_ROWS = 1_000
READING = re.compile(r"(?>\s|\(|--[^\n]*|/\*.*?\*/)*+(select|with|values|table)\b", re.I | re.S)
QUOTED = re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/""", re.S)
READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
}


def read_query(origin: Origin, folder: Path) -> Sheet:
    query = expand(origin.source.query or "", (*origin.key, "query"))
    if not READING.match(query) or ";" in QUOTED.sub("", query).rstrip("; \t\r\n"):
        raise ConfigError(
            "`query` must be a single SELECT: the database is opened read-only",
            (*origin.key, "query"),
        )
    started = time.monotonic()
    try:
        with _engine(origin, folder).connect() as connection:  # rolled back when it closes
            if statement := READ_ONLY.get(connection.dialect.name):
                connection.exec_driver_sql(statement)
            if connection.dialect.name == "postgresql":
                connection.exec_driver_sql(f"SET LOCAL statement_timeout = {QUERY_SECONDS * 1000}")
            # Streaming declares a cursor, for which PostgreSQL accepts one reading statement only.
            options = {"stream_results": True, "no_parameters": True}
            with connection.exec_driver_sql(query, execution_options=options) as result:
                names = list(result.keys())
                columns = _fetch(result, origin)
    except SQLAlchemyError as error:
        if time.monotonic() - started > QUERY_SECONDS:
            raise origin.fault(f"timed out: the query took over {QUERY_SECONDS} seconds") from None
        cause = str(error.orig if isinstance(error, DBAPIError) else error).strip()
        # The lines after the first quote the query, which no report may hold.
        raise origin.fault(f"the read-only query failed: {cause.partition(chr(10))[0]}") from None
    return in_memory(origin, names, columns)


def _fetch(result: sqlalchemy.CursorResult[Any], origin: Origin) -> list[pa.ChunkedArray]:
    width, rows, batches = len(result.keys()), 0, []
    for batch in result.partitions(BATCH_ROWS):
        batches.append(tuple(zip(*batch, strict=True)))
        rows += len(batch)
        if rows * width > MAX_QUERY_CELLS:
            raise origin.fault(
                f"the query returns more than the limit of {MAX_QUERY_CELLS:,} cells; select "
                "only the columns and rows that the report needs"
            )
    return [from_objects(list(chain(*(batch[at] for batch in batches)))) for at in range(width)]


def _engine(origin: Origin, folder: Path) -> sqlalchemy.Engine:
    key = (*origin.key, "database")
    address = expand(origin.source.database or "", key)
    try:
        if "://" not in address and "=" not in address:
            return _sqlite(local_path(address, folder), origin)
        url = sqlalchemy.make_url(address)
        if url.get_backend_name() == "sqlite":
            return _sqlite(local_path(url.database or "", folder), origin)
        if "@" in (url.host or ""):
            raise ValueError  # the rest of a password would be shown as the host's name
        if url.get_backend_name() in ("postgres", "postgresql"):
            waits = {"connect_timeout": str(CONNECT_SECONDS), **url.query}
            url = url.set(drivername="postgresql+psycopg", query=waits)
        return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    except (ArgumentError, ValueError):
        raise ConfigError(
            "`database` is not an address such as sqlite:///sales.db or "
            "postgresql://host/name; in a password, write @ as %40",
            key,
        ) from None
    except ImportError as error:
        package = "'regression-pipeline[postgresql]'" if error.name == "psycopg" else error.name
        raise origin.fault(f"its driver is not installed; run: pip install {package}") from None


def _sqlite(path: Path, origin: Origin) -> sqlalchemy.Engine:
    if not path.is_file():
        raise origin.fault(f"there is no database at {path}; paths are relative to the config")
    deadline = time.monotonic() + QUERY_SECONDS

    def connect() -> sqlite3.Connection:
        address = f"{path.resolve().as_uri()}?mode=ro"
        connection = sqlite3.connect(address, timeout=CONNECT_SECONDS, uri=True)
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
        return connection

    return sqlalchemy.create_engine("sqlite://", creator=connect, poolclass=sqlalchemy.NullPool)
