import os
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy

from pipeline.data.io import database
from pipeline.data.load import load
from pipeline.errors import ConfigError, DataError, PipelineError
from tests.data.helpers import config_in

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
