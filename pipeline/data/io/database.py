"""Run one query through SQLAlchemy, on a connection that cannot write."""

import re
import sqlite3
import time
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from pipeline.config.environment import expand
from pipeline.config.paths import local_path
from pipeline.data.cells import Origin, from_objects
from pipeline.data.io.sheet import Sheet, in_memory
from pipeline.data.time.midnights import intended_days
from pipeline.errors import ConfigError
from pipeline.results.messages import say

CONNECT_SECONDS = 30
QUERY_SECONDS = 600
MAX_QUERY_CELLS = 50_000_000
BATCH_ROWS = 1_000
READING = re.compile(r"(?>\s|\(|--[^\n]*|/\*.*?\*/)*+(select|with|values|table)\b", re.I | re.S)
QUOTED = r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/"""
DOLLAR_QUOTED = r"(\$\w*\$).*?\1"  # in PostgreSQL alone
READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
}


def read_query(origin: Origin, folder: Path) -> Sheet:
    query = expand(origin.source.query or "", (*origin.key, "query"))
    engine = _engine(origin, folder)
    is_postgresql = engine.dialect.name == "postgresql"
    unquoted = re.sub(QUOTED + f"|{DOLLAR_QUOTED}" * is_postgresql, "", query, flags=re.S)
    if not READING.match(query) or ";" in unquoted.rstrip("; \t\r\n"):
        raise ConfigError(
            "`query` must be a single SELECT: the database is opened read-only",
            (*origin.key, "query"),
        )
    deadline = time.monotonic() + QUERY_SECONDS
    try:
        with engine.connect() as connection, ExitStack() as stack:  # rolled back when it closes
            if statement := READ_ONLY.get(connection.dialect.name):
                connection.exec_driver_sql(statement)
            if is_postgresql:
                from pipeline.data.io.postgresql import session

                driver: Any = connection.connection.driver_connection
                stack.enter_context(session(driver, origin, QUERY_SECONDS))
            # Streaming declares a cursor, for which PostgreSQL accepts one reading statement only.
            options = {"stream_results": True, "no_parameters": True}
            with connection.exec_driver_sql(query, execution_options=options) as result:
                names = list(result.keys())
                columns = _fetch(result, origin, deadline)
    except (SQLAlchemyError, TimeoutError) as error:
        if time.monotonic() > deadline:
            raise origin.fault(f"timed out: the query took over {QUERY_SECONDS} seconds") from None
        cause = str(error.orig if isinstance(error, DBAPIError) else error).strip()
        # The lines after the first quote the query, which no report may hold.
        raise origin.fault(f"the read-only query failed: {cause.partition(chr(10))[0]}") from None
    return in_memory(origin, names, [_as_days(column, origin) for column in columns])


def _as_days(column: pa.ChunkedArray, origin: Origin) -> pa.ChunkedArray:
    """Instants come in the reader's zone, in which a month may start the day before."""
    if not getattr(column.type, "tz", None) or origin.source.utc_midnights is not None:
        return column
    local = pc.local_timestamp(column).to_pandas().dropna()
    if (local == local.dt.floor("D")).all():
        return column
    if (days := intended_days(pd.Series(column.to_numpy()))) is None:
        return column
    origin.note(say("data.other_zone"))
    return pa.chunked_array([pa.array(days)])


def _fetch(
    result: sqlalchemy.CursorResult[Any], origin: Origin, deadline: float
) -> list[pa.ChunkedArray]:
    width, rows, batches = len(result.keys()), 0, []
    for batch in result.partitions(BATCH_ROWS):
        batches.append(tuple(zip(*batch, strict=True)))
        rows += len(batch)
        if time.monotonic() > deadline:
            raise TimeoutError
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
        # With `=`, what is no file may be `host=db password=...`, which must not be shown.
        if "://" not in address and ("=" not in address or local_path(address, folder).is_file()):
            return _sqlite(local_path(address, folder), origin)
        url = sqlalchemy.make_url(address)
        if url.get_backend_name() == "sqlite":
            return _sqlite(local_path(url.database or "", folder), origin)
        if "@" in (url.host or ""):
            raise ValueError  # the rest of a password would be shown as the host's name
        if url.get_backend_name() in ("postgres", "postgresql"):
            # A database in SQL_ASCII would give bytes, unless it is told an encoding.
            encoding = re.sub("(?i)^cp", "win", origin.source.encoding or "utf8")
            options = {"connect_timeout": str(CONNECT_SECONDS), "client_encoding": encoding}
            url = url.set(drivername="postgresql+psycopg", query={**options, **url.query})
        return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    except (ArgumentError, ValueError, OSError):
        raise ConfigError(
            "`database` is not an address such as sqlite:///sales.db or "
            "postgresql://host/name; in a password, write @ as %40",
            key,
        ) from None
    except ImportError as error:
        # A module's name is seldom its package's, and a guess could fetch a stranger's.
        mend = "install the package that SQLAlchemy's manual names for this database"
        raise origin.fault(
            f"its driver, the module `{error.name}`, is not installed; "
            + ("run: pip install 'psycopg[binary]'" if error.name == "psycopg" else mend)
        ) from None


def _sqlite(path: Path, origin: Origin) -> sqlalchemy.Engine:
    if not path.is_file():
        raise origin.fault(f"there is no database at {path}; paths are relative to the config")
    deadline = time.monotonic() + QUERY_SECONDS

    def connect() -> sqlite3.Connection:
        address = f"{path.resolve().as_uri()}?mode=ro"
        connection = sqlite3.connect(address, timeout=CONNECT_SECONDS, uri=True)
        try:
            connection.execute("PRAGMA schema_version")
        except sqlite3.OperationalError as error:
            # In WAL mode even a reader makes files beside the database, which a read-only folder
            # forbids. While there is no log, nobody has it open and the one file holds it all.
            connection.close()
            if "BUSY" in error.sqlite_errorname or Path(f"{path.resolve()}-wal").exists():
                raise
            connection = sqlite3.connect(f"{address}&immutable=1", uri=True)
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 1_000_000)
        return connection

    return sqlalchemy.create_engine("sqlite://", creator=connect, poolclass=sqlalchemy.NullPool)
