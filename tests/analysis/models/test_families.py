"""Each family through the whole command, pages included: bad input, and every other feature."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit

pytestmark = pytest.mark.slow
SLOPE, SHOPS, MONTHS = 0.7, 6, 40
KEYS = {
    "words": {},
    "trials": {"trials": "n"},
    "poisson": {"exposure": "n"},
    "negative_binomial": {"family": "negative_binomial"},
}
every_family = pytest.mark.parametrize("family", KEYS)


def drawn(family, shops=1, months=SHOPS * MONTHS):
    """A panel in which x has the same slope everywhere, and `mean` is each row's true mean."""
    rng, rows = np.random.default_rng(0), shops * months
    table = pd.DataFrame({"x": rng.normal(size=rows), "n": rng.integers(5, 30, rows)})
    table["shop"] = np.repeat(list("abcdef"[:shops]), months)
    table["month"] = np.tile(pd.period_range("2000-01", periods=months, freq="M"), shops)
    link = SLOPE * table.x + np.repeat(np.linspace(0, 0.5, shops), months)
    match family:
        case "words":
            mean = expit(link)
            y = np.where(rng.random(rows) < mean, "Yes", "No")
        case "trials":
            mean = expit(link)
            y = rng.binomial(table.n, mean)
        case "poisson":
            mean = table.n * np.exp(link) / 5
            y = rng.poisson(mean)
        case _:
            mean = 3 * np.exp(link)
            y = rng.poisson(mean * rng.gamma(3, 1 / 3, rows))
    return table.assign(y=y, mean=mean)


def command(project, table, **keys):
    keys = {"time": "none", "formats": ["html"]} | keys
    return project.run(project.config(data=table.to_csv(index=False), **keys))


def report(project, table, **keys):
    outcome = command(project, table, **keys)
    assert outcome.code == 0, outcome.err
    return results(project)


def results(project, name="sales"):
    assert "The answer" in project.text(f"{name}/{name.split('/')[-1]}.html")
    return project.json(f"{name}/results.json")


def predicted(project):
    return pd.read_csv(project.out / "sales" / "predictions.csv")


def codes(result):
    return [reason["code"] for reason in result["verdict"]["effects_reasons"]]


def assert_finds_the_slope(result):
    slope = next(each for each in result["declared"]["terms"] if each["term"] == "x")
    assert slope["estimate"] == approx(SLOPE, abs=3 * slope["se"])
    assert result["recommended"]["effects"][0]["claim"] == "higher"


def last_is(**cells):
    return lambda table: table.assign(
        **{name: [*table[name][:-1], cell] for name, cell in cells.items()}
    )


@pytest.mark.parametrize(
    ("family", "spoil", "keys", "said"),
    [
        ("words", lambda t: t.assign(y="No"), {}, "`y` is `No` in every row"),
        ("words", lambda t: t, {"where": ["y == Yes"]}, "`y` is `Yes` in every row"),
        ("words", lambda t: t.assign(y=0), {"family": "binomial"}, "`y` is constant"),
        ("words", last_is(y="Maybe"), {}, "`y` has 3 classes"),
        ("words", lambda t: t.assign(y=t.n % 3), {"family": "binomial"}, "needs 0 or 1"),
        ("trials", lambda t: t.assign(y=t.n), {}, "the same share of `n`"),
        ("trials", last_is(y=31), {}, "row 240: `y` is 31, but it cannot be more than `n`"),
        ("trials", last_is(y=0.5), {}, "row 240: `y` is 0.5, but it must be a whole number"),
        ("trials", last_is(n=40.5), {}, "row 240: `n` is 40.5, but `trials` must be whole"),
        ("poisson", last_is(y=-2), {}, "row 240: `y` is −2, but it cannot be negative"),
        ("poisson", last_is(y=2, n=0), {}, "row 240: `y` is 2, but `n`, its exposure, is 0"),
        ("poisson", last_is(n=-1), {}, "row 240: `n` is −1, but it cannot be negative"),
        ("negative_binomial", last_is(y=-2), {}, "row 240: `y` is −2, but it cannot be negative"),
        ("negative_binomial", last_is(y=2.5), {}, "it must be a whole number"),
        (
            "words",
            lambda t: t.assign(y=np.where(t.x > 0, "Yes", "No"), shop=t.n % 2),
            {"fixed_effects": ["shop"]},
            "does not converge",
        ),
        ("words", lambda t: t, {"fixed_effects": ["n"]}, "a logistic fit is biased"),
    ],
)
def test_bad_rows_are_refused_with_the_reason(project, family, spoil, keys, said):
    outcome = command(project, spoil(drawn(family)), **KEYS[family], **keys)
    assert outcome.code == 1
    assert said in outcome.err
    assert not (project.out / "sales" / "results.json").exists()


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"family": "negative_binomial", "fixed_effects": ["shop"]}, "would bias the spread"),
        ({"family": "binomial", "exposure": "n"}, "`exposure` is for counts"),
        ({"family": "poisson", "trials": "n"}, "`trials` is for chances"),
        ({"family": "poisson", "response": "log1p(y)"}, "has its own scale"),
        ({"family": "poisson", "robust_fit": True}, "`robust_fit` is for least squares"),
        ({"exposure": "n", "differences": True, "time": "month"}, "is for least squares"),
    ],
)
def test_keys_that_cannot_go_together_are_refused_with_the_reason(project, keys, said):
    outcome = command(project, drawn("poisson"), **keys)
    assert outcome.code == 2
    assert said in outcome.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "keys", "event"),
    [
        (("Yes", "No"), {}, "Yes"),
        (("stayed", "left"), {}, "left"),  # the rarer
        (("stayed", "left"), {"columns": {"y": {"reference": "left"}}}, "stayed"),
    ],
)
def test_two_words_get_a_logistic_report_in_chances(project, words, keys, event):
    table = drawn("words").assign(y=lambda t: np.where(t.x + t.n / 5 > 2, *words))
    result = report(project, table, **keys)
    assert result["declared"]["family"] == "binomial"
    assert result["data"]["response"]["event"] == event
    found = result["recommended"]["effects"][0]
    assert found["claim"] == ("higher" if event == words[0] else "lower")
    first_screen = project.text("sales/sales.html").split("The evidence")[0]
    assert "percentage points" in first_screen and "odds" not in first_screen
    assert event == "Yes" or f"“{event}”" in first_screen


@pytest.mark.slow
@every_family
def test_a_group_with_no_events_is_named_and_spoils_nothing_else(project, family):
    table = drawn(family, 3, 120)
    table.loc[table.shop == "c", "y"] = "No" if family == "words" else 0
    result = report(project, table, predictors=["x", "shop"], **KEYS[family])
    assert result["diagnosis"]["causes"] == ["separation"]
    assert (result["verdict"]["effects"], codes(result)) == ("caution", ["doubt.separation"])
    assert "shop" in result["verdict"]["effects_reasons"][0]["text"]
    assert_finds_the_slope(result)


@pytest.mark.slow
@pytest.mark.parametrize("words", [("Yes", "No"), (1, 0)])
def test_a_threshold_is_separation_and_no_curve(project, words):
    table = drawn("words").assign(y=lambda t: np.where(t.x > 0, *words))
    result = report(project, table, predict=[{"x": -1}, {"x": 1}])
    assert "linearity" not in result["diagnosis"]["causes"]
    assert codes(result) == ["doubt.separation"]
    assert predicted(project).value.tolist() == approx([0, 1], abs=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["binomial", "poisson", "negative_binomial"])
@pytest.mark.parametrize(
    ("events", "level", "code"),
    [(1, "unsound", "doubt.too_few_rows"), (6, "caution", "doubt.few_events")],
)
def test_a_rare_event_is_never_called_sound(project, family, events, level, code):
    table = drawn("words").assign(y=lambda t: 1 * t.index.isin(37 * np.arange(events)))
    result = report(project, table, family=family)
    assert (result["verdict"]["effects"], codes(result)[0]) == (level, code)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["trials", "poisson"])
def test_a_row_with_nothing_at_risk_is_left_out_and_counted(project, family):
    result = report(project, last_is(y=0, n=0)(drawn(family)), **KEYS[family])
    assert [each["rows"] for each in result["data"]["left_out"]] == [[240]]
    assert_finds_the_slope(result)


@pytest.mark.slow
@every_family
def test_with_clusters(project, family):
    result = report(project, drawn(family, SHOPS, MONTHS), cluster="shop", **KEYS[family])
    assert result["recommended"]["effects_model"]["errors"] == "cluster"
    assert_finds_the_slope(result)


@pytest.mark.slow
@pytest.mark.parametrize("family", ["words", "trials", "poisson"])
def test_with_fixed_effects(project, family):
    table = drawn(family, SHOPS, 100)
    asked = table[["x", "n", "shop"]][::50]
    project.write("new.csv", asked.to_csv(index=False))
    result = report(project, table, fixed_effects=["shop"], predict="new.csv", **KEYS[family])
    assert_finds_the_slope(result)
    assert predicted(project).value.tolist() == approx(table["mean"][::50].tolist(), 0.15, 0.15)


@pytest.mark.slow
@every_family
def test_with_groups(project, family):
    outcome = command(project, drawn(family, 2, 150), by="shop", **KEYS[family])
    assert outcome.code == 0, outcome.err
    for shop in "ab":
        assert_finds_the_slope(results(project, f"sales/{shop}"))
    assert "differ" in project.text("sales/sales.html")


@pytest.mark.slow
@every_family
def test_in_time_a_second_run_scores_what_the_first_predicted(project, family):
    table, keys = drawn(family), {"time": "month", **KEYS[family]}
    first = report(project, table.assign(y=table.y.where(table.index < 237)), **keys)
    assert_finds_the_slope(first)
    made = predicted(project)
    assert made.value.tolist() == approx(table["mean"][237:].tolist(), rel=0.3)
    assert (made.low >= 0).all()
    report(project, table, **keys)
    actual = 1 * (table.y == "Yes") if family == "words" else table.y
    actual = actual / table.n if family == "trials" else actual
    scored = project.changes()["scored"]
    assert [each["actual"] for each in scored] == approx(actual[237:].tolist())
    assert [each["predicted"]["estimate"] for each in scored] == approx(made.value.tolist())


@pytest.mark.slow
@every_family
def test_the_responses_own_past_may_be_a_predictor_of_a_forecast(project, family):
    table, keys = drawn(family), {"time": "month", "forecast": 3, **KEYS[family]}
    result = report(project, table, predictors=["x", "lag(y)"], **keys)
    assert_finds_the_slope(result)
    made = predicted(project)
    assert made.month.tolist() == ["2020-01", "2020-02", "2020-03"]
    assert made.value.tolist() == approx([table["mean"].mean()] * 3, rel=0.4)


def test_the_lag_of_successes_is_their_share(project):
    table = drawn("trials").assign(before=lambda t: (t.y / t.n).shift())
    keys = {"time": "month", "trials": "n", "remedies": "none", "formats": []}
    slopes = []
    for past in ("lag(y)", "before"):
        command(project, table, predictors=[past], **keys)
        slopes.append(project.slope())
    assert slopes[0] == approx(slopes[1])
