import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy

from pipeline.data.io import database
from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError, PipelineError
from tests.data.helpers import config_in, noted

SETUP = """
create table sales (day date, x numeric(8, 3), y integer, shop text);
insert into sales values
  ('2020-01-02', 1.234, 10, 'a:b'), ('2020-01-01', null, 20, '5%'), ('2020-01-03', 2, 30, 'a;b');
"""


@pytest.fixture
def postgresql():
    address = os.environ.get("PIPELINE_TEST_POSTGRES")
    if not address:
        pytest.skip("set PIPELINE_TEST_POSTGRES to the URL of a scratch PostgreSQL database")
    import psycopg

    schema = f"test_{os.getpid()}"
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute(f"create schema {schema}; set search_path = {schema}; {SETUP}")
        connection.execute(
            "create function wipe() returns int language sql as 'delete from sales returning 1'"
        )
        yield f"{address}?options=-csearch_path%3D{schema}"
        connection.execute(f"drop schema {schema} cascade")


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my sales?.db")) as connection:
        connection.executescript(SETUP)
    return "my sales?.db"


@pytest.fixture(params=["sqlite", "postgresql"])
def query(request, tmp_path):
    address = request.getfixturevalue(request.param)
    return lambda sql, **keys: load(
        config_in(tmp_path, dataset={"database": address, "query": sql}, **keys)
    )


def test_a_query_gives_the_same_table_as_a_file(query, read):
    table = query("-- all\nwith s as (select * from sales) select * from s;\n", id="shop")
    file = "day,x,y,shop\n2020-01-02,1.234,10,a:b\n2020-01-01,,20,5%\n2020-01-03,2,30,a;b\n"
    assert table.hash == read(file, id="shop").hash
    assert table.frame["y"].tolist() == [20, 10, 30]


def test_marks_in_a_query_are_plain_text(query):
    assert query("select * from sales where shop like 'a:%' or shop = 'a;b'").rows_read == 2


@pytest.mark.parametrize(
    "sql",
    [
        "delete from sales returning *",
        "drop table sales",
        "select 1; commit; delete from sales; commit",
        "select $$'$$; commit; delete from sales; commit; select $$'$$",
        r"select E'\''; commit; delete from sales; commit; select E'\''",
        "with a as (select 1) delete from sales returning *",
        "with gone as (delete from sales returning *) select * from gone",
        "select wipe() as x, 1 as y",
        "select * into copy from sales",
    ],
)
def test_a_query_cannot_write(query, sql):
    with pytest.raises(PipelineError, match="read-only"):
        query(sql)
    assert query("select * from sales").rows_read == 3


def test_a_faulty_query_gets_the_databases_reason(query):
    with pytest.raises(DataError, match="slaes"):
        query("select * from slaes")
    with pytest.raises(DataError, match="no data rows"):
        query("select * from sales where y < 0")


@pytest.mark.slow
def test_a_query_that_never_ends_is_stopped(query, monkeypatch):
    monkeypatch.setattr(database, "QUERY_SECONDS", 1)
    monkeypatch.setattr(database, "MAX_QUERY_CELLS", 10_000)
    endless = "with recursive n(x) as (select 1 union all select x + 1 from n) select {} from n"
    with pytest.raises(DataError, match="limit of 10,000 cells"):
        query(endless.format("x, x as y"))
    with pytest.raises(DataError, match="over 1 seconds"):
        query(endless.format("max(x) as x, 1 as y"))


def test_a_wrong_password_is_not_shown(postgresql, tmp_path):
    address = sqlalchemy.make_url(postgresql).set(password="hunter2-wrong")
    source = {"database": address.render_as_string(hide_password=False), "query": "select 1"}
    with pytest.raises(DataError, match="authentication failed") as caught:
        load(config_in(tmp_path, dataset=source))
    assert "hunter2" not in str(caught.value)


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(DataError, match="no database at"):
        load(config_in(tmp_path, dataset={"database": "sqlite:///a.db", "query": "select 1"}))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("address", ["nosuch://me:hunter2@localhost/a", "password=hunter2"])
def test_a_malformed_address_is_not_shown(tmp_path, address):
    with pytest.raises(ConfigError, match="not an address") as caught:
        load(config_in(tmp_path, dataset={"database": address, "query": "select 1"}))
    assert "hunter2" not in str(caught.value)


@pytest.fixture
def ask(postgresql, tmp_path):
    def ask(sql, zone="UTC", source=None, **keys):
        address = f"{postgresql}%20-ctimezone%3D{zone}"
        dataset = {"database": address, "query": sql} | (source or {})
        return load(config_in(tmp_path, dataset=dataset, **keys))

    return ask


def month_starts(zone, clock="00:00"):
    return f"""select (timestamp '2024-01-01 {clock}' + n * interval '1 month')
        at time zone '{zone}' as t, n as x, n * n as y from generate_series(0, 11) n"""


@pytest.mark.parametrize("written", ["UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata"])
@pytest.mark.parametrize("read_in", ["UTC", "America/Los_Angeles", "Europe/Berlin"])
def test_month_starts_keep_their_month_in_any_zone(ask, written, read_in):
    table = ask(month_starts(written), read_in)
    assert table.ids.tolist() == [f"2024-{month:02}" for month in range(1, 13)]


def test_other_instants_stay_in_the_readers_zone(ask):
    assert ask(month_starts("UTC", "12:00")).frame["t"][1].hour == 12
    table = ask(month_starts("Europe/Berlin"), source={"utc_midnights": False})
    assert table.ids[1] == "2023-12"


@pytest.mark.parametrize("kind", ["date", "timestamp", "timestamptz"])
def test_an_infinite_date_is_missing(ask, kind):
    rows = "('2020-01-01', 1), ('infinity', 2), ('-infinity', 3)"
    table = ask(f"select t::{kind} as x, y from (values {rows}) v(t, y)")
    assert table.frame["x"].isna().tolist() == [False, True, True]
    assert noted(table, "“infinity” counted as missing")


def test_dollar_quotes_are_plain_text(ask):
    table = ask("select x, y from sales where shop in ($$a;b$$, $q$it's; $$ $q$);")
    assert table.frame["y"].tolist() == [30]


@pytest.mark.slow
def test_the_time_limit_is_for_all_batches_together(ask, monkeypatch):
    monkeypatch.setattr(database, "QUERY_SECONDS", 1)
    naps = "select n as x, 1 as y, pg_sleep((n % 1000 = 1)::int * 0.4)::text as z"
    with pytest.raises(DataError, match="over 1 seconds"):
        ask(f"{naps} from generate_series(1, 8000) n")


@pytest.mark.slow
def test_a_database_with_no_encoding(postgresql, tmp_path):
    import psycopg

    name = f"ascii_{os.getpid()}"
    address = sqlalchemy.make_url(postgresql).set(database=name).render_as_string(False)

    def place(written, **source):
        query = f"select convert_from('\\x{written.hex()}', 'SQL_ASCII') as x, 1 as y"
        dataset = {"database": address, "query": query, **source}
        return load(config_in(tmp_path, dataset=dataset)).frame["x"][1]

    with psycopg.connect(postgresql, autocommit=True) as server:
        server.execute(f"create database {name} encoding 'SQL_ASCII' template template0")
        try:
            assert place("España".encode()) == "España"
            assert place("España".encode("cp1252"), encoding="cp1252") == "España"
        finally:
            server.execute(f"drop database {name} with (force)")


def test_a_path_may_hold_an_equals_sign(tmp_path):
    (tmp_path / "year=2024").mkdir()
    with closing(sqlite3.connect(tmp_path / "year=2024" / "s.db")) as connection:
        connection.executescript(SETUP)
    source = {"database": "year=2024/s.db", "query": "select * from sales"}
    assert load(config_in(tmp_path, dataset=source)).rows_read == 3


@pytest.mark.skipif(sys.platform == "win32", reason="permissions are those of POSIX")
def test_a_wal_database_in_a_read_only_folder():
    with tempfile.TemporaryDirectory() as name:
        folder, user = Path(name), os.geteuid()
        with closing(sqlite3.connect(folder / "s.db")) as connection:
            connection.executescript(f"pragma journal_mode = wal; {SETUP}")
        config = config_in(folder, dataset={"database": "s.db", "query": "select * from sales"})
        load(config)  # which does the imports, while they are sure to be readable
        for extra in folder.glob("s.db-*"):
            extra.unlink()
        folder.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            assert load(config).rows_read == 3
        finally:
            os.seteuid(user)


@pytest.mark.parametrize(
    ("address", "module", "hint"),
    [
        ("postgresql://127.0.0.1:1/a", "psycopg", r"pip install 'psycopg\[binary\]'$"),
        ("mysql://127.0.0.1:1/a", "MySQLdb", r"the module `MySQLdb`.*; install the package that"),
    ],
)
def test_a_missing_driver_is_not_guessed_at(tmp_path, monkeypatch, address, module, hint):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(DataError, match=hint):
        load(config_in(tmp_path, dataset={"database": address, "query": "select 1"}))
