"""`pipeline.fit` and `pipeline.run`. Reference values are from R."""

import html
import subprocess
import sys
from functools import cache

import docx
import numpy as np
import pandas as pd
import pytest
import yaml

import pipeline
from pipeline.publish.records import record_bytes
from tests.helpers import FLU, ROOT, csv_text, line_rows, local_links, visible_text
from tests.report.helpers import pdf_pages

DATA = FLU.parent
NEW = pd.DataFrame({"x": [3.5, 500, None]}, index=["near", "far", "blank"])


def line():
    return pd.DataFrame(line_rows(), columns=["x", "y"])


@cache
def straight():
    return pipeline.fit(line(), response="y", predictors=["x"])


def in_a_new_process(script, *arguments):
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["flu", "titanic", "claims", "carry_laws", "passengers"])
def test_fit_gives_the_numbers_of_the_command(project, name):
    keys = yaml.safe_load((ROOT / "configs" / f"{name}.yaml").read_text("utf-8"))
    path = DATA.parent / keys.pop("dataset")
    config = project.write(
        "sales.yaml", yaml.safe_dump({"dataset": str(path), "formats": []} | keys)
    )
    assert project.run(config).code == 0
    report = pipeline.fit(pd.read_csv(path), **keys)
    assert record_bytes(report.result) == (project.out / "sales/results.json").read_bytes()
    assert report.headline == project.json("sales/status.json")["content"]["headline"]
    assert repr(report).startswith(report.headline)
    if (stored := project.out / "sales/predictions.csv").exists():
        columns = ["value", "low", "high"]
        np.testing.assert_allclose(report.predictions[columns], pd.read_csv(stored)[columns])
    else:
        assert report.predictions is None


@pytest.mark.slow
def test_the_frames_of_a_model_with_a_fault():
    report = pipeline.fit(pd.read_csv(FLU), response="flu_cases", predictors=["temperature"])
    slope = report.coefficients.loc["temperature"]
    assert [slope["estimate"], slope["se"]] == pytest.approx([-871.09, 153.5], rel=1e-4)
    assert report.checks.loc["constant_variance", "status"] == "fail"
    assert set(report.checks.query("cause").index) == set(report.result.diagnosis.causes) != set()
    [effect] = report.result.recommended.effects
    assert report.effects.loc["temperature", "estimate"] == effect.estimate != slope["estimate"]


def test_the_frames_of_a_sound_line():
    report, (slope, intercept) = straight(), np.polyfit(line()["x"], line()["y"], 1)
    assert report.coefficients["estimate"].tolist() == pytest.approx([intercept, slope])
    effect = report.effects.loc["x"]
    assert effect["low"] < 2 < effect["high"] and effect["estimate"] == pytest.approx(slope)
    assert (effect["claim"], report.verdict.effects) == ("higher", "sound")
    assert not report.checks["cause"].any()


def test_predict_keeps_the_index_and_agrees_with_the_predict_key():
    found = straight().predict(NEW)
    assert list(found) == ["value", "low", "high", "note"]
    assert found.index.equals(NEW.index)
    assert found.loc["near", "low"] < 10 + 2 * 3.5 < found.loc["near", "high"]
    assert found["note"].tolist()[0] == "" and "Extrapolation" in found.loc["far", "note"]
    assert np.isnan(found.loc["blank", "value"]) and found.loc["blank", "note"]
    asked = pipeline.fit(line(), response="y", predictors=["x"], predict=[{"x": 3.5}, {"x": 500}])
    columns = ["value", "low", "high"]
    np.testing.assert_allclose(found[columns][:2], asked.predictions[columns])
    assert straight().predict(NEW[:0]).shape == (0, 4)


def test_predict_gives_only_the_rows_that_it_is_asked_for():
    gappy = line().assign(y=lambda rows: rows["y"].where(rows["x"] != 7))
    found = pipeline.fit(gappy, response="y", predictors=["x"]).predict(NEW[:1])
    assert found["value"].tolist() == pytest.approx([17], abs=0.5)


def test_the_caller_s_frames_are_not_changed():
    frame, new = line().assign(x=lambda rows: rows["x"].astype(str))[::-1], NEW.copy()
    before = frame.copy()
    keys = {"response": "y", "predictors": ["double"], "compute": {"double": "2 * x"}}
    pipeline.fit(frame, **keys).predict(new)
    pd.testing.assert_frame_equal(frame, before)
    pd.testing.assert_frame_equal(new, NEW)


@pytest.mark.slow
def test_each_format_is_saved_with_the_headline(tmp_path):
    readers = {
        ".html": visible_text,
        ".md": lambda path: path.read_text("utf-8"),
        ".pdf": lambda path: " ".join(pdf_pages(path.read_bytes())),
        ".docx": lambda path: " ".join(each.text for each in docx.Document(path).paragraphs),
    }
    for suffix, read in readers.items():
        path = tmp_path / "new folder" / f"my report{suffix}"
        assert straight().save(str(path)) == path
        assert straight().headline in read(path).replace("\\", "")
        if suffix in (".html", ".md"):
            links = local_links(path.read_text("utf-8"))
            assert bool(links) == (suffix == ".md")
            assert all((path.parent / link).exists() for link in links)
    assert len(list(path.parent.iterdir())) == len(readers) + 1  # and the folder of figures
    assert html.escape(straight().headline) in straight()._repr_html_()


def test_an_unknown_suffix_saves_nothing(tmp_path):
    with pytest.raises(pipeline.ConfigError, match=r"\.html, \.md, \.pdf, \.docx"):
        straight().save(tmp_path / "report.txt")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "keys", "term", "expected"),
    [
        (
            "flu",
            {"response": "flu_cases", "predictors": ["temperature"]},
            "temperature",
            (-871.09, 153.5),
        ),
        (
            "titanic",
            {"response": "survived", "predictors": ["sex", "age", "class"]}
            | {"columns": {"sex": {"reference": "female"}}},
            "sex[male]",
            (-2.497845, 0.1660365),
        ),
        (
            "claims",
            {"response": "claims", "predictors": ["district", "engine", "age"]}
            | {"exposure": "holders", "columns": {"district": {"type": "category"}}},
            "district[4]",
            (0.2342053, 0.06167328),
        ),
    ],
)
def test_to_statsmodels_is_the_declared_model(name, keys, term, expected):
    report = pipeline.fit(pd.read_csv(DATA / f"{name}.csv"), remedies="none", **keys)
    model = report.to_statsmodels()
    assert (model.params[term], model.bse[term]) == pytest.approx(expected, rel=1e-4)
    np.testing.assert_allclose(model.params, report.coefficients["estimate"], rtol=1e-6)
    np.testing.assert_allclose(model.bse, report.coefficients["se"], rtol=1e-4)


@pytest.mark.parametrize(
    ("frame", "keys", "error", "message"),
    [
        (line(), {"predictors": ["xx"]}, pipeline.ConfigError, "xx"),
        (line(), {"predictrs": ["x"]}, pipeline.ConfigError, "predictors"),
        (line(), {"predictors": ["x"], "by": "x"}, pipeline.ConfigError, "pipeline.run"),
        (line()[:0], {"predictors": ["x"]}, pipeline.DataError, "row"),
        (line_rows(), {"predictors": ["x"]}, TypeError, "DataFrame, not list"),
    ],
)
def test_a_mistake_is_named(frame, keys, error, message):
    with pytest.raises(error, match=message):
        pipeline.fit(frame, response="y", **keys)


def test_run_writes_what_the_command_writes(project, tmp_path_factory):
    config, out = project.config(), tmp_path_factory.mktemp("out")
    project.run(config)
    [outcome] = pipeline.run(str(config), out=out)
    assert (outcome.name, outcome.exit_code, outcome.error) == ("sales", 0, None)
    for name in ("sales/results.json", "sales/rows.csv"):
        assert (out / name).read_bytes() == (project.out / name).read_bytes()
    assert (out / "index.html").exists()


def test_run_raises_for_a_failure_once_the_rest_are_done_but_not_for_an_alarm(project):
    curve = csv_text("x,y", [(x, x * x + y / 10) for x, y in line_rows()])
    alarmed = project.config("b", curve, fail_on=["linearity"])
    with pytest.raises(pipeline.PipelineError, match=r"gone\.csv"):
        pipeline.run(project.config("a", dataset="gone.csv"), alarmed, out=project.out)
    assert (project.out / "b/results.json").exists()
    assert [each.exit_code for each in pipeline.run(alarmed, out=project.out)] == [3]
    for broken in (project.write("c.yaml", "dataset: ["), project.folder / "absent.yaml"):
        with pytest.raises(pipeline.ConfigError, match=broken.name):
            pipeline.run(broken, out=project.out)


def test_importing_the_package_loads_no_library():
    in_a_new_process("""
import sys
before = set(sys.modules)
import pipeline
assert {name.split(".")[0] for name in set(sys.modules) - before} <= {
    "pipeline", *sys.stdlib_module_names
}""")


STATE = """
import gc, locale, logging, os, random, signal, sys, warnings
import matplotlib, matplotlib.pyplot, numpy as np, pandas as pd
matplotlib.use("pdf")
matplotlib.rcParams["lines.linewidth"] = 7
matplotlib.pyplot.figure()

def state():
    mask = os.umask(0o22)
    os.umask(mask)
    return {
        "environment": dict(os.environ),
        "warnings": (warnings.filters[:], warnings.showwarning),
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)],
        "matplotlib": (dict(matplotlib.rcParams), matplotlib.pyplot.get_fignums()),
        "logging": (logging.root.manager.disable, logging.root.level, logging.root.handlers[:]),
        "its logger": logging.getLogger("matplotlib.font_manager").level,
        "folder": (os.getcwd(), mask),
        "random": (random.getstate(), repr(np.random.get_state()), np.random.get_state()[2]),
        "numpy": (np.geterr(), np.get_printoptions()),
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()),
        "hooks": (sys.excepthook, sys.unraisablehook, sys.stdout, sys.stderr, sys.path[:]),
        "locale": locale.setlocale(locale.LC_ALL),
    }

def unchanged():
    changed = [name for name, now in state().items() if now != before[name]]
    assert not changed, changed

before = state()
import pipeline
config, out = sys.argv[1:]
"""
FIT = """
report = pipeline.fit(pd.read_csv(config[:-4] + "csv"), response="y", predictors=["x"])
unchanged()
report.predict(pd.DataFrame({"x": [1]})), report.to_statsmodels(), repr(report), report.effects
unchanged()
for suffix in (".html", ".md", ".pdf", ".docx"):
    report.save(out + suffix)
    unchanged()
"""


@pytest.mark.slow
@pytest.mark.parametrize("call", [FIT, "pipeline.run(config, out=out)"], ids=["fit", "run"])
def test_the_caller_s_process_is_left_as_it_was(project, call):
    config = project.config(formats=["html", "pdf", "docx"])
    in_a_new_process(f"{STATE}{call}\nunchanged()", config, project.out)
