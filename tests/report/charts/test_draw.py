import os
import pickle
import subprocess
import sys
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest

from pipeline.report.charts.axis import axis_for
from pipeline.report.render import draw
from pipeline.results.charts import Chart, Layer
from tests.report.helpers import ROOT

LONG = "Average weekly household spending on groceries and other essentials, adjusted for prices"
X = np.linspace(0, 1, 50)
DAYS = np.datetime64("2020-01-01") + np.arange(50)
NAMES = tuple(f"{LONG} {i}" for i in range(40))
TWELVE = tuple(
    f"Northern Metropolitan Wholesale Warehouse Depot {i:02}".replace(" ", gap)
    for i, gap in enumerate([" ", "_", "W"] * 4)
)


def chart(*layers, x_label=LONG, y_label=LONG, **keys):
    return Chart("name", "Title", "Caption", x_label, y_label, layers, **keys)


HARD = {
    "long labels": chart(
        Layer("points", X * 1e9, X * 1e14, label=LONG),
        Layer("line", X * 1e9, X * 1e14, "declared", "Declared model"),
        Layer("line", X * 1e9, X * 9e13, "recommended", "Recommended model"),
        x_unit="$",
    ),
    "tiny values": chart(Layer("points", X * 1e-16, 1 + X * 1e-9)),
    "constant": chart(Layer("points", 0 * X, 0 * X + 5)),
    "nothing finite": chart(Layer("line", X, X * np.nan), Layer("band", X, X * np.nan, upper=X)),
    "dates": chart(Layer("line", DAYS, X), Layer("vline", DAYS[9:10], role="alert", label="Break")),
    "crowded names": chart(Layer("points", X**9, X**9, "alert", names=(*NAMES, *NAMES[:10]))),
    "categories": chart(
        Layer("ranges", np.arange(40), X[:40], lower=X[:40] - 1, upper=X[:40] + 1),
        x_categories=NAMES,
    ),
    "line through categories": chart(Layer("line", np.arange(40), X[:40]), x_categories=NAMES),
    "twelve long names": chart(Layer("points", np.arange(12), X[:12] * 1e-13), x_categories=TWELVE),
    "bars": chart(Layer("bars", y=X[1:4], names=NAMES[:3]), Layer("vline", np.array([5.0]))),
    "columns": chart(Layer("columns", X, X - 0.5)),
    "small matrix": chart(Layer("matrix", y=np.eye(6) * 1.5 - 0.5, names=NAMES[:6])),
    "large matrix": chart(Layer("matrix", y=np.eye(40) * 1.5 - 0.5, names=NAMES)),
    "other scripts": chart(
        Layer("points", X, X), x_label="売上高" * 20, y_label="बिक्री \x07 مبيعات"
    ),
}
MISPLACED = """() => {
    const sheet = document.querySelector('svg').getBoundingClientRect();
    const all = [...document.querySelectorAll('text')]
        .map(t => [t.textContent, t.getBoundingClientRect()]);
    const clipped = all.filter(([, b]) =>
        b.left < sheet.left || b.right > sheet.right ||
        b.top < sheet.top || b.bottom > sheet.bottom);
    // Line boxes are taller than their letters, so neighbouring lines may share a few pixels.
    const touching = all.filter(([, a], i) => all.slice(0, i).some(([, b]) =>
        a.left < b.right && b.left < a.right && a.top + 5 < b.bottom && b.top + 5 < a.bottom));
    return [...clipped, ...touching].map(([text]) => text);
}"""


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("name", HARD)
def test_a_figure_is_valid_repeatable_and_silent(name, caplog):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        svg = draw(HARD[name])
    assert texts(svg)
    assert svg == draw(HARD[name])
    assert b"nan" not in svg.replace(b"dominant", b"")
    assert not caplog.records


@pytest.mark.slow
def test_no_label_is_clipped_or_covers_another(browser):
    page = browser.new_page()
    misplaced = {}
    for name, each in HARD.items():
        page.set_content(draw(each).decode())
        misplaced[name] = page.evaluate(MISPLACED)
    assert misplaced == {name: [] for name in HARD}


def test_markup_and_dollars_stay_literal():
    label = r"$\frac{a$ <b>|&amp;"
    drawn = draw(chart(Layer("points", X, X, label=label), x_label=label, y_label=label))
    assert texts(drawn).count(label) == 3


def test_a_point_is_drawn_where_its_ticks_say():
    svg = ElementTree.fromstring(
        draw(chart(Layer("points", np.array([0, 40, 100]), np.array([3, 4, 8]))))
    )
    ticks = {each.text: each.attrib for each in svg.findall(".//{*}text")}
    dots = [path.get("d") for path in svg.findall(".//{*}path") if "h.01" in path.get("d")]
    x, y = map(float, dots[1].removeprefix("M").removesuffix("h.01").split())
    assert x == pytest.approx(float(ticks["40"]["x"]), abs=0.1)
    assert y == pytest.approx(float(ticks["4"]["y"]) - 4.9, abs=0.2)  # a baseline is below centre


@pytest.mark.parametrize(
    ("values", "unit", "label"),
    [
        ([0, 500_000], "$", "$200,000"),
        ([0, 5e9], "", "2bn"),
        ([1950, 2020], "", "2000"),
        ([-0.25, 0.25], "%", "−0.1%"),
        (np.array(["2018-01", "2021-12"], "datetime64[s]"), "", "2020"),
        (np.array(["2018-01", "2018-07"], "datetime64[s]"), "", "Mar 2018"),
        (np.array(["1601", "1999"], "datetime64[s]"), "", "1800"),
        (np.array(["1969-12-29", "1970-01-03"], "datetime64[s]"), "", "31 Dec 1969"),
        (np.array(["2018-01-01T01", "2018-01-01T20"], "datetime64[s]"), "", "1 Jan 06:00"),
    ],
)
def test_ticks_are_written_as_people_write_them(values, unit, label):
    assert label in axis_for("", unit, [np.array(values)]).labels


def test_a_unit_that_is_not_on_the_ticks_is_in_the_title():
    assert axis_for("Temperature", "°F", [X]).title == "Temperature (°F)"


def test_twelve_levels_are_all_drawn_and_named_in_full():
    svg = draw(HARD["twelve long names"])
    written = "".join(texts(svg)).replace(" ", "")
    assert [name for name in TWELVE if name.replace(" ", "") not in written] == []
    assert svg.count(b"h.01") == 12


def test_any_span_of_dates_has_a_few_ticks_within_it():
    random = np.random.default_rng(0)
    for seconds in 10 ** random.uniform(1, 10.3, 200):
        start = np.datetime64(int(random.uniform(-1e10, 2e9)), "s")
        axis = axis_for("", "", [np.array([start, start + int(seconds)])])
        assert 2 <= len(set(axis.labels)) == len(axis.ticks) <= 8
        assert axis.low <= axis.ticks[0] < axis.ticks[-1] <= axis.high


MATPLOTLIBRC = """
text.usetex: True
text.antialiased: False
font.family: serif
font.style: italic
font.weight: bold
font.variant: small-caps
font.stretch: condensed
font.size: 40
lines.marker: x
lines.linestyle: :
path.sketch: (1, 100, 2)
path.simplify_threshold: 1
figure.autolayout: True
savefig.bbox: tight
svg.fonttype: path
svg.id: ours
axes.autolimit_mode: round_numbers
date.epoch: 0000-12-31T00:00:00
timezone: Asia/Tokyo
"""
DRAW_AND_COMPARE = """
import pickle, sys, matplotlib, matplotlib.dates
before = list(dict.items(matplotlib.rcParams))
assert matplotlib.rcParams["text.usetex"]
from pipeline.report.render import draw
drawn = list(map(draw, pickle.load(sys.stdin.buffer)))
assert list(dict.items(matplotlib.rcParams)) == before  # which holds the backend, still not chosen
assert "matplotlib.pyplot" not in sys.modules
matplotlib.dates.set_epoch("2000-01-01")  # raises once a date has been drawn
pickle.dump(drawn, sys.stdout.buffer)
"""


@pytest.mark.slow
def test_a_users_matplotlib_settings_change_nothing_and_are_left_as_they_were(tmp_path):
    (tmp_path / "matplotlibrc").write_text(MATPLOTLIBRC)
    charts = [*HARD.values(), chart(Layer("line", np.arange(900), np.sin(np.arange(900) / 99)))]
    drawn = subprocess.check_output(
        [sys.executable, "-c", DRAW_AND_COMPARE],
        input=pickle.dumps(charts),
        cwd=ROOT,
        env=os.environ | {"MATPLOTLIBRC": str(tmp_path)},
    )
    assert pickle.loads(drawn) == list(map(draw, charts))
