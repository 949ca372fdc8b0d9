"""`run`: the command, as a function."""

import subprocess
import sys

import pytest

from pipeline.config.loading import load_config
from pipeline.data.load import load
from pipeline.runner.batch import Outcome, run
from pipeline.runner.task import data_files, worded_analysis
from tests.helpers import ROOT, csv_text, line_rows


@pytest.mark.slow
def test_each_config_has_its_outcome_and_nothing_is_printed(project, capsys):
    curve = csv_text("x,y", [(x, x * x + y / 10) for x, y in line_rows()])
    project.config("a"), project.config("b", curve, fail_on=["linearity"])
    project.config("c", dataset="gone.csv"), project.write("d.yaml", "dataset: [")
    good, *others = run([str(project.folder)], project.out)
    assert good == Outcome("a", 0, project.out / "a" / "results.json", None)
    found = [(each.name, each.exit_code, bool(each.page)) for each in others]
    assert found == [("b", 3, True), ("c", 1, False), ("d", 2, False)]
    assert "gone.csv" in others[1].error
    assert capsys.readouterr() == ("", "")


def test_an_analysis_needs_no_folder(project):
    config = load_config(project.config())
    analysis, _ = worded_analysis(load(config), config)
    assert set(data_files(analysis)) == {"results.json", "rows.csv"}
    assert isinstance(analysis.result.verdict.effects_reasons[0].text, str)
    assert not project.out.exists()


@pytest.mark.slow
def test_main_leaves_the_process_as_it_found_it(project):
    script = """
import gc, logging, os, signal, sys, warnings
def state():
    collector = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
    signals = [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)]
    logs = logging.root.manager.disable, logging.root.handlers[:]
    return collector, signals, logs, dict(os.environ), warnings.filters[:], sys.unraisablehook
before = state()
from pipeline.cli import main
config, out = sys.argv[1:]
assert main([config, '--out', out, '--quiet']) == 0
assert state() == before
"""
    command = [sys.executable, "-c", script, project.config(formats=["html"]), project.out]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
