import json
import re
from datetime import timedelta

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.config import document, values
from pipeline.config.json_schema import json_schema
from pipeline.config.loading import find_configs, line_of, load_config
from pipeline.errors import ConfigError, DataError
from tests.helpers import ROOT

BASE = "dataset: a.csv\nresponse: y\npredictors: [x]\n"
MAIL = "email:\n  to: ann@example.org\n  from: bot@example.org\n  server: localhost\n"
TYPED = """\
title: Größe  # a comment
dataset:
  path: a.csv
response: y
predictors:
  - x
  - log(z)
columns:
  x: {unit: °F, label: Heat}
"""


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "report.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            return load_config(path)
        except ConfigError as error:
            return line_of(error, path), error.message

    return load


def test_three_keys_are_enough(load, tmp_path):
    config = load(BASE)
    assert (config.name, config.folder) == ("report", tmp_path)
    assert (config.dataset[0].path, config.response, config.predictors) == ("a.csv", "y", ("x",))


def test_scalars_stay_as_typed(load):
    config = load(
        "dataset: a.csv\nresponse: no\npredictors: [on, 010, 1e3, 2020-01-01, 1:30, null]"
    )
    assert config.response == "no"
    assert config.predictors == ("on", "010", "1e3", "2020-01-01", "1:30", "null")


def test_commas_inside_a_term_do_not_split_it(load):
    config = load(BASE.replace("[x]", "[poly(x,2), lag(poly(z, 3), 1):w, size (m, log(v)]"))
    assert config.predictors == ("poly(x, 2)", "lag(poly(z, 3), 1):w", "size (m", "log(v)")


@pytest.mark.parametrize(
    "saved",
    [
        TYPED.encode("utf-8-sig"),
        TYPED.encode("utf-16"),
        b"\xfe\xff" + TYPED.encode("utf-16-be"),
        TYPED.replace("\n", "\r\n"),
        TYPED.replace("\n", "\r"),
        TYPED.replace("\n", " \t\n\n"),
        TYPED.replace(" ", "\xa0"),
        TYPED.replace(": ", ":\t"),
        TYPED.replace("  - ", "- "),
        TYPED.replace("  - x", "  -\n  - x"),
        TYPED.rstrip(),
        f"---\n{TYPED}...\n",
        f"---\n{TYPED}---\n",
        "".join(f"    {line}\n" for line in TYPED.splitlines()),
        json.dumps(yaml.safe_load(TYPED)),
    ],
    ids=range(15),
)
def test_a_config_as_people_save_it(load, saved):
    assert load(saved) == load(TYPED)
    assert load(saved).columns["x"].unit == "°F"


def test_a_blank_key_means_its_default(load):
    config = load(
        BASE + "time:\nwhere:\nremedies: ~\nvalidation:\ncolumns:\n  x:\nconfidence: null"
    )
    assert config.model_dump(exclude={"columns"}) == load(BASE).model_dump(exclude={"columns"})


def test_an_alternative_can_clear_a_key(load):
    config = load(BASE + "weights: w\nmodels:\n  plain: {weights: null}\n  same: {errors: hac}")
    assert [model.weights for model in map(config.overridden, config.models.values())] == [
        None,
        "w",
    ]


def test_anchors_and_merges(load):
    config = load(BASE + "columns:\n  x: &m {unit: $, min: 0}\n  y: {<<: *m, min: 5}\n  z: *m")
    assert [(c.unit, c.min) for c in config.columns.values()] == [("$", 0), ("$", 5), ("$", 0)]


def test_short_forms(load):
    config = load(BASE + "confidence: 90%\nfail_on: unsound, changed\npredict: {x: 3, z: }")
    assert config.confidence == 0.9
    assert config.fail_on == ("unsound", "changed")
    assert config.predict == ({"x": "3", "z": ""},)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (BASE.replace("response", "respnse"), 2, "no key `respnse`; did you mean `response`?"),
        (BASE.replace("response", "Response"), 2, "did you mean `response`?"),
        (BASE.replace("response: y\n", ""), None, "`response` is missing"),
        (BASE.replace(" y", ""), 2, "`response` is empty"),
        (BASE.replace("[x]", "[]"), 3, "`predictors` is empty"),
        (BASE.replace("response: y", "response:y"), 2, "space after the colon"),
        (BASE.replace("dataset: a.csv", "dataset = a.csv"), 1, "`key: value`"),
        (BASE + "response: z", 4, "set on line 2 too"),
        (BASE + "errors: robsut", 4, "did you mean `robust`?"),
        (BASE + "fail_on:\n  - unsound\n  - linear", 6, "did you mean `linearity`?"),
        (BASE + "remedies: off", 4, "`none`"),
        (BASE + "confidence: 95", 4, "must be less than 1; write a percentage with its sign"),
        (BASE + "confidence: nan", 4, "must be a number"),
        (BASE + "intercept: maybe", 4, "`true` or `false`"),
        (BASE + "columns:\n  x:\n    lable: X", 6, "under `columns`; did you mean `label`?"),
        (BASE + "columns:\n  x: {min: 2, max: 1}", 5, "`min` above its `max`"),
        (BASE + "columns:\n  x: Heat", 5, "`key: value` lines"),
        (BASE + "columns:\n\tx: {}", 5, "spaces, not tabs"),
        (BASE + "columns:\n  x:\n    unit: %", 6, "in quotes"),
        (BASE + "max_age: 3 days", 4, "belongs under `expect`"),
        (BASE + "expect:\n  by: x", 5, "does not belong under `expect`"),
        (BASE + "expect:\n  max_age: soon", 5, "such as `36 hours`"),
        (BASE + "expect:\n  max_missing: 1.5", 5, "a number of rows, or a share"),
        (BASE + "predict: [30, 40]", 4, "one item per prediction"),
        (BASE + "title: Flu: a study", 4, "in quotes"),
        (BASE + 'title: "Flu\nby: x', 4, "close the quote"),
        (BASE + "where: [state in [Ohio, Iowa]]", 4, "in quotes"),
        (BASE + "title: !!python/object/apply:os.getcwd []", 4, "no `!` tags"),
        (BASE + "title: *new*", 4, "quotes"),
        (BASE + "---\n" + BASE, 5, "a second config"),
        (BASE.replace("a.csv", '"C:\\data\\a.csv"'), 1, "backslash"),
        (BASE.replace("a.csv", "{path: a.csv, query: x}"), 1, "both a `path` and"),
        (BASE.replace("a.csv", "{database: x}"), 1, "with a `query`"),
        (BASE.replace(" a.csv", "\n  path: a\n  shet: b"), 3, "did you mean `sheet`?"),
        (BASE + MAIL + "  user: ann", 4, "both `user` and `password`"),
        (BASE + MAIL.replace("ann@example.org", "ann"), 5, "must be an address"),
        (BASE + MAIL.replace("localhost", "host:port"), 7, "`host:port`"),
        ((BASE + "title: 30 °F").encode("cp1252"), 4, "save the file as UTF-8"),
        ("# nothing\n", None, "the file is empty"),
        ("- a\n- b", None, "no `key: value` lines"),
        ("a: \0", None, "control characters"),
    ],
)
def test_a_mistake_gets_its_line_and_a_mend(load, text, line, words):
    found_line, message = load(text)
    assert words in message
    assert found_line == line


@pytest.mark.parametrize(
    "typed", ["[hunter22]", "@hunter22", "'hunter22", "a: hunter22", "*hunter22"]
)
def test_a_mistyped_password_is_not_quoted_back(load, typed):
    line, message = load(f"{BASE}{MAIL}  user: ann\n  password: {typed}")
    assert line == 9
    assert "hunter22" not in message


def test_limits(load):
    doubling = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))
    assert "aliases included" in load(f"k0: &k0 [a, b]\n{doubling}")[1]
    assert "nests more than 20" in load("a: " + "[" * 30 + "]" * 30)[1]
    assert "nest" in load("a: " + "[" * 100_000)[1]
    assert "too large" in load(BASE + "#" * document.MAX_BYTES)[1]
    assert "anchor" in load("a: &self [*self]")[1]


def test_errors_from_later_steps_get_a_line(tmp_path):
    path = tmp_path / "a.yaml"
    path.write_text(TYPED, encoding="utf-8")
    lines = {("predictors", 1): 7, ("dataset", 0, "path"): 3, ("dataset", 0, "sheet"): 2}
    for key, line in (lines | {("time",): None, (): None}).items():
        assert line_of(DataError("", key), path) == line


def test_a_folder_means_its_visible_configs(tmp_path):
    for name in ("b.yml", "a.yaml", "C.YAML", "._a.yaml", "a.yaml~", "a.csv"):
        (tmp_path / name).touch()
    assert [path.name for path in find_configs(tmp_path)] == ["C.YAML", "a.yaml", "b.yml"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*":-[]{},&*!|>'\"#\n\t ?%", "a", "<<", ": ", "\n  ", "---"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        read = document.read_document("".join(pieces).encode())
    except ConfigError as error:
        assert error.message
    else:
        json.dumps(read.value)  # only text, lists and mappings, with no cycle


def test_durations():
    hours = {"36 hours": 36, "36h": 36, "1 day": 24, "2": 48, "1.5 Weeks": 252, "1 month": 744}
    assert {text: values.duration(text) / timedelta(hours=1) for text in hours} == hours


SCHEMA = json.loads(json_schema())
ACCEPTED = [
    "",
    "title: 2018\ntime:\nexclude: [3, 4]\nwhere: x > 3",
    "remedies: none\nfail_on: unsound, changed\naccept: normality\nformats: []",
    "remedies: [spline]\nconfidence: 90%\nintercept: 'no'\nautoregression: 1",
    "predict: future.csv\nvalidation: {holdout: '0.3', folds: 4}",
    "predict: [{x: 3, z: }]\nexpect: {max_age: 45, max_missing: 5%, min_rows: 3}",
    "columns: {x: , y: {min: 0, unit: $}}\nmodels: {other: {predictors: z, weights: }}",
    MAIL + "  tls: false\n  when: changed",
]
REFUSED = [
    "titel: x",
    "errors: big",
    "confidence: 2",
    "predict: [3]",
    "fail_on: [big]",
    "email: {}",
]


@pytest.mark.parametrize("keys", ACCEPTED + REFUSED)
def test_the_schema_agrees_with_the_loader(load, keys):
    valid = jsonschema.Draft202012Validator(SCHEMA).is_valid(yaml.safe_load(BASE + keys))
    assert valid == (keys in ACCEPTED) == (not isinstance(load(BASE + keys), tuple))


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.yaml")), ids=lambda p: p.stem)
def test_the_schema_accepts_the_examples(path):
    # An editor reads YAML 1.2, where a date is text.
    keys = json.loads(json.dumps(yaml.safe_load(path.read_bytes()), default=str))
    jsonschema.validate(keys, SCHEMA)


def test_the_schema_asks_for_predictors_or_a_forecast():
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"dataset": "a.csv", "response": "y"}, SCHEMA)


def test_every_key_is_described_and_documented():
    manual = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "docs").glob("*.md"))
    for section in (SCHEMA, *SCHEMA["$defs"].values()):
        for key, described in section["properties"].items():
            assert described["description"]
            assert f"`{key}`" in manual


@pytest.mark.parametrize("page", ["config.md", "scheduling.md"])
def test_the_manual_shows_valid_configs(load, page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)
    assert blocks
    for block in blocks:
        needed = (line for line in BASE.splitlines() if f"\n{line.split()[0]}" not in f"\n{block}")
        assert not isinstance(loaded := load("\n".join([*needed, block])), tuple), loaded
