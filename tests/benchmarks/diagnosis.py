"""How often is the planted fault named, alone, and does the slope's interval hold the truth?"""

import argparse
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import planted
from product import run_folder, write_config

RIGHT, FALSE_ALARMS, COVERED = 0.95, 0.03, 0.90


def score(cases: Iterable[planted.Case]) -> pd.DataFrame:
    cases = list(cases)
    with tempfile.TemporaryDirectory() as name:
        for case in cases:
            time = {"time": "day"} if "day" in case.table else {}
            predictors = [column for column in case.table if column not in ("y", "day")]
            write_config(
                Path(name), case.name, case.table,
                response="y", predictors=predictors, formats=[], **time,
            )  # fmt: skip
        results = run_folder(Path(name))
    rows = []
    for case in cases:
        right = covered = False
        if result := results.get(case.name):
            right = set(result["diagnosis"]["causes"]) == case.causes
            effects = result["recommended"]["effects"]
            covered = case.slope is not None and any(
                effect["predictor"] == "x1" and effect["low"] <= case.slope <= effect["high"]
                for effect in effects
            )
        rows.append((case.fault, len(case.table), right, None if case.slope is None else covered))
    table = pd.DataFrame(rows, columns=["fault", "n", "right", "covered"])
    return table.astype({"right": float, "covered": float})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    table = score(planted.cases(arguments.repeats, arguments.seed))
    by_fault = table.groupby("fault")[["right", "covered"]].mean()
    print(table.pivot_table("right", "fault", "n").join(by_fault).round(2))
    right, covered = table.right.mean(), by_fault.covered.min()
    false_alarms = round(1 - table[table.fault.str.startswith("none")].right.mean(), 6)
    print(
        f"right {right:.0%} (target {RIGHT:.0%}), "
        f"false alarms {false_alarms:.0%} ({FALSE_ALARMS:.0%}), "
        f"worst coverage {covered:.0%} ({COVERED:.0%})"
    )
    return int(right < RIGHT or false_alarms > FALSE_ALARMS or covered < COVERED)


if __name__ == "__main__":
    sys.exit(main())
