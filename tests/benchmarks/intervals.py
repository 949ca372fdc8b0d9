"""Score 95% prediction intervals on real rows that the model never saw, against plain OLS.

Each CSV holds the response, then the predictors, in shuffled rows: 60% fit, 40% are predicted.
The interval score (Gneiting and Raftery, 2007) is width plus a penalty for misses: lower is better.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from product import run_folder, write_config

MEDIAN_RATIO, WORST_RATIO, COVERAGE = 0.80, 1.08, (0.93, 0.97)


def interval_score(actual: np.ndarray, low: np.ndarray, high: np.ndarray) -> float:
    missed_by = np.maximum(low - actual, 0) + np.maximum(actual - high, 0)
    return float(np.mean(high - low + 2 / 0.05 * missed_by))


def score(path: Path) -> dict[str, float]:
    table = pd.read_csv(path)
    response, *predictors = table.columns
    cut = int(0.6 * len(table))
    seen, unseen = table[:cut], table[cut:]
    with tempfile.TemporaryDirectory() as name:
        unseen[predictors].to_csv(Path(name, "new.csv"), index=False)
        write_config(
            Path(name), "case", seen,
            response=response, predictors=predictors, predict="new.csv", formats=[],
        )  # fmt: skip
        if not run_folder(Path(name)):
            sys.exit(f"{path.name}: no results")
        ours = pd.read_csv(Path(name, "out", "case", "predictions.csv"))
    plain = smf.ols(f"{response} ~ {' + '.join(predictors)}", seen).fit()
    plain_bounds = plain.get_prediction(unseen).conf_int(obs=True).T
    actual, low, high = unseen[response].to_numpy(), ours.low.to_numpy(), ours.high.to_numpy()
    return {
        "ratio": interval_score(actual, low, high) / interval_score(actual, *plain_bounds),
        "coverage": float(np.mean((low <= actual) & (actual <= high))),
    }


def main(folder: Path) -> int:
    table = pd.DataFrame({path.stem: score(path) for path in sorted(folder.glob("*.csv"))}).T
    print(table.round(3))
    median = table.ratio.median(skipna=False)
    worst, coverage = table.ratio.max(), table.coverage.mean()
    print(
        f"median score over plain OLS {median:.2f} (target {MEDIAN_RATIO}), "
        f"worst {worst:.2f} ({WORST_RATIO}), mean coverage {coverage:.1%} (93% to 97%)"
    )
    covers = COVERAGE[0] <= coverage <= COVERAGE[1]
    return int(not (median <= MEDIAN_RATIO and worst <= WORST_RATIO and covers))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "real"))
