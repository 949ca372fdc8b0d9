"""Score predicted chances and counts on real rows that the model never saw, against a plain GLM.

Each CSV holds a yes-or-no (0 or 1) or count response, then the predictors, in shuffled rows:
60% fit, 40% are predicted. The score is the binomial or Poisson deviance: lower is better.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from product import run_folder, write_config

MEAN_RATIO, WORST_RATIO = 0.90, 1.05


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
        ours = pd.read_csv(Path(name, "out", "case", "predictions.csv")).value.to_numpy()
    top = 1 if table[response].max() == 1 else np.inf
    family = sm.families.Binomial() if top == 1 else sm.families.Poisson()
    plain = smf.glm(f"{response} ~ {' + '.join(predictors)}", seen, family=family).fit()

    def deviance(values: np.ndarray) -> float:
        return float(
            family.deviance(unseen[response].to_numpy(), np.clip(values, 1e-3, top - 1e-3))
        )

    return {
        "ratio": deviance(ours) / deviance(plain.predict(unseen).to_numpy()),
        "impossible": float(np.sum((ours < 0) | (ours > top))),
    }


def main(folder: Path) -> int:
    table = pd.DataFrame({path.stem: score(path) for path in sorted(folder.glob("*.csv"))}).T
    print(table.round(3))
    mean, worst = np.exp(np.log(table.ratio).mean(skipna=False)), table.ratio.max()
    print(
        f"deviance over a plain GLM's {mean:.2f} (target {MEAN_RATIO}), worst {worst:.2f} "
        f"({WORST_RATIO}), impossible values {table.impossible.sum():.0f} (0)"
    )
    return int(not (mean <= MEAN_RATIO and worst <= WORST_RATIO and not table.impossible.any()))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent / "outcomes"))
