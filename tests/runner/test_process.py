import os

import pytest

from pipeline.runner.process import forked
from tests.helpers import FLU

pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


def test_forked_work_is_done_by_another_process():
    assert forked(os.getpid)() != os.getpid()


def test_work_whose_fork_dies_is_done_here():
    here = os.getpid()
    assert forked(lambda: "done" if os.getpid() == here else os._exit(9))() == "done"


def test_an_error_in_forked_work_is_raised_here():
    with pytest.raises(ZeroDivisionError):
        forked(lambda: 1 / 0)()


@pytest.mark.slow
def test_a_second_core_changes_no_result(project):
    keys = {"response": "flu_cases", "predictors": ["temperature"], "formats": ["html"]}
    config, results = project.config(dataset=str(FLU), **keys), []
    for jobs in (1, 2):
        assert project.command(config, "--force", "--jobs", jobs).code == 0
        results.append(project.json("sales/results.json"))
    assert results[0] == results[1]
