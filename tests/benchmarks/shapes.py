"""How often the diagnosis names exactly the planted faults, on shapes tuned on and held out.

Run it as `python -m tests.benchmarks.shapes [SEED]`.
"""

import itertools
import sys
from concurrent.futures import ProcessPoolExecutor

import pandas as pd

from tests.analysis.faults import SHAPES, TUNED_ON, plant
from tests.analysis.helpers import run

SIZES = (80, 300, 2000)
DRAWS = 10


def is_right(case):
    table, causes = plant(*case)
    found = run(table, predictors=["a", "b", "kind"], validation={"folds": 2})
    return set(found.result.diagnosis.causes) == causes


if __name__ == "__main__":
    first = DRAWS * int(sys.argv[1] if len(sys.argv) > 1 else 1)
    cases = list(itertools.product(SHAPES, SIZES, range(first, first + DRAWS)))
    with ProcessPoolExecutor() as pool:
        found = pd.DataFrame(cases, columns=["shape", "rows", "seed"])
        found["right"] = list(pool.map(is_right, cases, chunksize=DRAWS))
    shares = found.pivot_table("right", "shape", "rows", sort=False)
    print(shares.to_string(float_format="{:.0%}".format))
    for tuned, part in found.groupby(found["shape"].isin(TUNED_ON)):
        name = "tuned on" if tuned else "held out"
        print(f"{part['shape'].nunique()} shapes {name}: {part.right.mean():.1%} of {len(part)}")
