import re

import numpy as np
import pandas as pd
import pytest

from tests.analysis.helpers import run
from tests.helpers import ROOT

SETS = sorted((ROOT / "tests" / "reference" / "nist").glob("*.dat"))


def correct_digits(ours, certified):
    error = abs(ours - certified) / (abs(certified) or 1)
    return 15 if error == 0 else -np.log10(error)


def fewest_digits(path):
    lines = path.read_text().splitlines()
    certified = [line.split() for line in lines[30:60] if re.match(r"\s+B\d+\s", line)]
    rows = [line.split() for line in lines[60:] if line.strip()]
    names = [f"x{i}" for i in range(1, len(rows[0]))]
    intercept = certified[0][0] == "B0"
    predictors = names if len(names) > 1 else [f"poly(x1, {len(certified) - intercept})"]
    table = pd.DataFrame(rows, columns=["y", *names])
    keys = {"predictors": predictors, "intercept": intercept, "remedies": "none"}
    terms = run(table, **keys).result.declared.terms
    return min(
        min(correct_digits(ours.estimate, float(estimate)), correct_digits(ours.se, float(se)))
        for ours, (_, estimate, se) in zip(terms, certified, strict=True)
    )


@pytest.mark.parametrize("path", SETS, ids=lambda path: path.stem)
def test_coefficients_and_their_errors(path):
    assert len(SETS) == 11
    assert fewest_digits(path) >= (7 if path.stem == "Filip" else 5.5)
