import os

import pytest

from pipeline.runner.process import BLAS_THREADS
from tests.helpers import Project

# As in the command itself. It also keeps parallel test processes from competing for cores.
os.environ.update(dict.fromkeys(BLAS_THREADS, "1"))


@pytest.fixture
def project(tmp_path, capsys):
    return Project(tmp_path, capsys)
