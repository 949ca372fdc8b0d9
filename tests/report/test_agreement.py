"""No claim on the first screen is contradicted further down. The pages are read as text."""

import re
from functools import cache

import numpy as np
import pandas as pd
import pytest

from pipeline.analysis.effects.heterogeneity import compare_groups
from pipeline.report.overview import overview_page
from pipeline.report.wording import wording
from pipeline.results.runs import Group
from tests.report.helpers import EXAMPLES, NOW, example, from_frame, parts_in, rows_of, texts_in

pytestmark = pytest.mark.slow
KINDS = ("line", "curve", "category", "yes or no", "count", "step", "panel", "forecast")
SIZES = (1, -1, 0, 0.12)  # the last is near the edge of what the rows can show
CASES = [(kind, size) for kind in KINDS for size in SIZES]
REPORTS = [*CASES, *((name, None) for name in EXAMPLES if name != "anscombe")]
DENIES = re.compile(r"no clear (link|difference|trend|lasting)|did not clearly")
UP, DOWN = r"with a rise|\bmore\b|\bhigher\b|\brose\b", r"with a fall|\bless\b|\blower\b|\bfell\b"


@cache
def generated(kind, size):
    """In every table, y moves with x in the direction of `size`."""
    if size is None:
        return example(kind)
    random, n = np.random.default_rng([KINDS.index(kind), SIZES.index(size)]), 120
    x, z, noise = random.uniform(0, 4, n), random.normal(size=n), random.normal(size=n)
    time, shop = np.arange(n), np.arange(n) // 10
    months = pd.date_range("2010-01-01", periods=n, freq="MS")
    season, level = 3 * np.sin(time * np.pi / 6), random.integers(3, size=n)
    gappy, slip = np.where(time % 30 == 7, np.nan, z), 40 * (time == 50)
    begun = ((shop < 6) & (time % 10 >= 5)).astype(int)
    chance = 1 / (1 + np.exp(-size * 1.5 * (x - 2)))
    columns, keys = {
        "line": ({"x": x, "z": gappy, "y": 50 + size * x + z + noise + slip}, {}),
        "curve": ({"x": x, "y": 50 + size * np.exp(x) / 4 + noise}, {}),
        "category": ({"x": np.array([*"abc"])[level], "y": 50 + 2 * size * level + noise}, {}),
        "yes or no": ({"x": x, "y": np.where(random.random(n) < chance, "yes", "no")}, {}),
        "count": ({"x": x, "y": random.poisson(np.exp(2 + size * x / 3))}, {"family": "poisson"}),
        "step": (
            {"month": months, "x": 1 * (time >= 80), "y": 50 + 3 * size * (time >= 80) + noise},
            {"predictors": ["x"], "time": "month"},
        ),
        "panel": (
            {"shop": shop, "year": 2000 + time % 10, "x": begun}
            | {"y": 50 + shop + 3 * size * begun + noise},
            {"predictors": ["x"], "fixed_effects": ["shop", "year"]}
            | {"time": "year", "cluster": "shop"},
        ),
        "forecast": (
            {"month": months, "y": 200 + size * time + season + noise},
            {"predictors": [], "time": "month", "forecast": 6},
        ),
    }[kind]
    return from_frame(pd.DataFrame(columns), **keys, **{"focus": "x"} if "x" in columns else {})


def numbers(text):
    found = re.findall(r"(−?)[$+]*(\d[\d,]*(?:\.\d+)?)", text)
    return [float(bool(sign) * "-" + digits.replace(",", "")) for sign, digits in found]


def section(page, id):
    return next(each for each in page.sections if each.id == id)


def headline_of(page):
    return section(page, "answer").parts[0].text


def leading_row(report):
    """Of the table of effects."""
    effects = {each.predictor: each for each in report.result.recommended.effects}
    label = effects[report.result.leading[0]].label
    rows = rows_of(section(report.page(), "effects"))
    return next(row for row in rows if row["Predictor"].startswith(label) and row["Step"])


def is_about_one_effect(report):
    said = report.said("answer")
    return "finding.sentence" in said and "finding.at_level" not in said


@pytest.mark.parametrize(("kind", "size"), REPORTS)
def test_the_headline_is_borne_out_by_the_tables(kind, size):
    report = generated(kind, size)
    page = report.page()
    if headline_of(page).startswith("Expect"):
        check_predictions(headline_of(page), rows_of(section(page, "predictions")))
    elif is_about_one_effect(report):
        check_effect(headline_of(page), leading_row(report))
    else:
        check_category(headline_of(page), rows_of(section(page, "effects")))


def check_effect(headline, row):
    [change], (low, high) = numbers(row["Change"]), numbers(row["Likely range"])
    clear = low * high > 0
    assert low <= change <= high
    assert clear == (not DENIES.search(headline)) == (numbers(row["p"])[0] < 0.05)
    if not clear:
        assert f"{row['Change']} ({row['Likely range']})" in headline
        return
    assert abs(change) in numbers(headline)
    assert numbers(re.search(r"\(likely (.*?)\)", headline)[1]) == sorted(map(abs, (low, high)))
    assert [bool(re.search(way, headline)) for way in (UP, DOWN)] == [change > 0, change < 0]


def check_category(headline, rows):
    label = re.search(r" by (.*?):", headline)[1]
    own = [row for row in rows if row["Predictor"].casefold().startswith(label)]
    whole = next(row for row in own if "as a whole" in row["Predictor"])
    assert (numbers(whole["p"])[0] < 0.05) == (not DENIES.search(headline))
    changes = {row["Predictor"].split(": ")[1]: row for row in own if row is not whole}
    changes = {level: numbers(row["Change"])[0] for level, row in changes.items()}
    ends = re.findall(r"(\S+) \([^)]*\) for “(.*?)”", headline)
    (low, least), (high, most) = ((numbers(mean)[0], changes.get(at, 0)) for mean, at in ends)
    assert (least, most) == (min(0, *changes.values()), max(0, *changes.values()))
    if "%" in own[0]["Change"] + own[-1]["Change"]:
        assert high / low == pytest.approx((100 + most) / (100 + least), rel=0.02)
    else:
        assert high - low == pytest.approx(most - least, abs=0.11)


def check_predictions(headline, rows):
    ranges = re.findall(r"\((?:likely )?([^()]* to [^()]*)\)", headline)
    assert ranges
    quoted = [next(row for row in rows if row["Likely range"] == each) for each in ranges]
    for row in quoted:
        assert row["Prediction"] in headline
        assert row.get("Month", row.get("month", "")) in headline
    change = numbers(quoted[-1]["Prediction"])[0] - numbers(quoted[0]["Prediction"])[0]
    assert change > 0 if "rising" in headline else change < 0 if "falling" in headline else True


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("size", [1, -1])
def test_a_strong_effect_is_told_in_its_true_direction(kind, size):
    headline = headline_of(generated(kind, size).page())
    ways = {"category": ("“a” to", "“c” to"), "forecast": ("rising", "falling")}.get(kind)
    assert re.search((ways or (UP, DOWN))[size < 0], headline)
    assert not DENIES.search(headline)


@pytest.mark.parametrize(("kind", "size"), REPORTS)
def test_the_rows_add_up(kind, size):
    page = generated(kind, size).page()
    head = page.facts[-1]
    used, read = numbers(head)[:2]
    told = " ".join(texts_in(section(page, "data")))
    left_out = re.findall(r"([\d,]+) rows? (?:with no|outside)", told)
    kept = read - sum(numbers(" ".join(left_out)))
    aside = re.findall(r"sets aside ([\d,]+) row", " ".join(texts_in(section(page, "unusual"))))
    in_head = {used, *numbers(head.partition(";")[2])}
    assert in_head - {kept} == {kept - count for count in numbers(" ".join(aside))}
    fit = next(row for row in rows_of(section(page, "appendix")) if row["Measure"] == "Rows")
    assert numbers(fit.get("Declared model") or fit["The model"]) == [kept]


@pytest.mark.parametrize(("kind", "size"), REPORTS)
def test_the_verdict_on_predictions_quotes_the_validation(kind, size):
    page = generated(kind, size).page()
    first, later = (" ".join(texts_in(section(page, id))) for id in ("answer", "validation"))
    if "too few rows to test" in first:
        assert "too few to hold any out" in later
        return
    trial = next(part for part in parts_in(section(page, "validation")) if part.kind == "bullets")
    miss, cover = trial.items[0], " ".join(trial.items[1:])
    if gain := re.search(r"([\d.]+)% smaller than", first):
        quoted = re.search(r"([\d.]+)% less than|no better", miss)[1] or 0
        assert float(gain[1]) == pytest.approx(float(quoted), abs=1)
    else:
        assert re.search("worse than|no better", first) and "less than" not in miss
    if held := re.search(r"ranges held (?:only )?([\d.]+)% of unseen", first):
        inside, rows = numbers(re.search(r"held (.*?) values", cover)[1])
        assert float(held[1]) == pytest.approx(100 * inside / rows, abs=0.51)


@pytest.mark.parametrize("kind", ["line", "curve", "yes or no", "count", "step", "panel"])
def test_an_overview_gives_each_group_the_figure_of_its_own_page(kind):
    reports = {f"G{at}": generated(kind, size) for at, size in enumerate(SIZES)}
    groups = [Group(name, None, each.result, None) for name, each in reports.items()]
    config = reports["G0"].config.model_copy(update={"by": "group"})
    differences = compare_groups([each.result for each in groups])
    page = wording()(overview_page(config, groups, differences, NOW, ()))
    table = {row["group"]: row for row in rows_of(section(page, "groups"))}
    for name, report in reports.items():
        own, head = leading_row(report), report.page().facts[-1]
        assert table[name]["Step"] == own["Step"]
        assert table[name]["Change"] == f"{own['Change']} ({own['Likely range']})"
        assert numbers(table[name]["Rows"]) == numbers(head)[:1]
    assert re.findall(r"for (G\d)", headline_of(page)) == ["G1", "G0"]
    assert all(table[name]["Change"] in headline_of(page) for name in ("G0", "G1"))
    assert rows_of(section(page, "differences"))[0]["Differs"] == "Yes"
    assert not re.search("not clearly", headline_of(page))
