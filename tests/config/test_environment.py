import pytest

from pipeline.config.environment import expand, redact
from pipeline.config.paths import local_files
from pipeline.errors import ConfigError
from tests.data.helpers import config_in


def test_a_variable_is_filled_once(monkeypatch):
    monkeypatch.setenv("A", "${B}\\1")
    assert expand("a/${A}/$A") == "a/${B}\\1/$A"


def test_an_unset_variable_is_named(monkeypatch):
    monkeypatch.delenv("NO_SUCH", raising=False)
    with pytest.raises(ConfigError, match="`NO_SUCH` is not set"):
        expand("${NO_SUCH}")


@pytest.mark.parametrize(
    "keys",
    [
        {"dataset": "https://example.org/${SECRET}/a.csv"},
        {"dataset": "https://example.org/a.csv?api_key=p%40ss%2Fw0rd"},
        {"dataset": {"database": "postgresql://me:p%40ss%2Fw0rd@db/a", "query": "select 1"}},
        {"dataset": {"database": "${ADDRESS}", "query": "select 1"}},
        {
            "email": {
                "to": "a@b.org",
                "from": "a@b.org",
                "server": "b.org",
                "user": "a",
                "password": "p@ss/w0rd",
            }
        },
    ],
)
def test_a_secret_is_hidden_in_each_spelling(tmp_path, monkeypatch, keys):
    monkeypatch.setenv("SECRET", "p@ss/w0rd")
    monkeypatch.setenv("ADDRESS", "postgresql://me:p%40ss%2Fw0rd@db/a")
    said = redact("refused p@ss/w0rd and p%40ss%2Fw0rd today", config_in(tmp_path, **keys))
    assert "w0rd" not in said
    assert said.startswith("refused") and said.endswith("today")


def test_any_url_loses_its_login_and_query(tmp_path):
    said = redact("at https://me:pw@example.org/a?sig=1 for me@example.org", config_in(tmp_path))
    assert said == "at https://***@example.org/a?*** for me@example.org"


def test_local_files(tmp_path, monkeypatch):
    monkeypatch.setenv("NAME", "a")
    config = config_in(tmp_path, dataset="data\\${NAME}.csv", predict="new.csv")
    assert local_files(config) == [tmp_path / "data" / "a.csv", tmp_path / "new.csv"]
    assert local_files(config_in(tmp_path, predict="https://example.org/new.csv")) is None
    assert local_files(config_in(tmp_path, dataset={"database": "a.db", "query": "q"})) is None


def test_a_secret_that_a_quotation_cuts_short_is_hidden(tmp_path, monkeypatch):
    monkeypatch.setenv("FEED", "a1b2c3d4e5f6a7b8")
    config = config_in(tmp_path, dataset="https://example.org/${FEED}")
    assert redact("“made for a1b2c3d4e…”", config) == "“made for ${FEED}…”"
