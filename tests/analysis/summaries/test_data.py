import numpy as np
import pytest

from tests.analysis.helpers import noisy_line, unworded


@pytest.mark.parametrize(
    ("means", "columns", "hinted"),
    [
        ([0, 3, -1, 2], {}, True),
        ([0, 1, 2, 3], {}, False),
        ([0, 3, -1, 2], {"region": {"type": "number"}}, False),
    ],
    ids=["codes", "a_real_slope", "declared_a_number"],
)
def test_a_number_whose_values_fit_better_as_levels_gets_a_hint(means, columns, hinted):
    table = noisy_line().assign(region=lambda t: 1 + t.index % 4)
    table["y"] += np.take(means, table.region - 1)
    notes = unworded(table, predictors=["x", "z", "region"], columns=columns).data.notes
    hints = [note.values for note in notes if note.code == "note.codes"]
    assert hints == [{"name": "region", "count": 4}] * hinted
