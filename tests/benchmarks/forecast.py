"""Score forecasts of real series against R's auto.arima, from three origins in each.

Each CSV holds `date`, the response, then any predictors. The horizon is 14 days, 12 months or
8 quarters. `given` supplies the future predictors, as rows with a blank response; `unknown`
supplies nothing, and asks with `forecast`. peers.csv comes from forecast_peers.R.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from intervals import interval_score
from product import run_folder, write_config

RIVAL = {"given": "arima_given", "unknown": "arima"}
# Geometric means over auto.arima's; the worst set's miss over the seasonal naive guess's.
MISS, SCORE, WORST, COVERAGE = 0.96, 0.97, 1.35, (0.90, 0.98)


def forecasts(table: pd.DataFrame, ahead: int, mode: str) -> pd.DataFrame | None:
    """Return ours for the three last stretches of `table`, the latest first."""
    _, response, *predictors = table.columns
    keys = {"response": response, "predictors": predictors or ["trend"], "time": "date"}
    with tempfile.TemporaryDirectory() as name:
        for origin in (1, 2, 3):
            seen = len(table) - origin * ahead
            if mode == "given":
                rows = table[: seen + ahead].assign(**{response: table[response][:seen]})
                write_config(Path(name), f"o{origin}", rows, **keys, formats=[])
            else:
                write_config(
                    Path(name), f"o{origin}", table[:seen], **keys, formats=[], forecast=ahead
                )
        run_folder(Path(name))
        made = [pd.read_csv(path) for path in sorted(Path(name).glob("out/o?/predictions.csv"))]
    return pd.concat(made) if [len(each) for each in made] == [ahead] * 3 else None


def score(path: Path, peers: pd.DataFrame, mode: str) -> dict[str, float]:
    table = pd.read_csv(path)
    rival, naive = (peers[peers.peer == name] for name in (RIVAL[mode], "naive"))
    ahead, history = len(rival) // 3, table.iloc[:, 1].to_numpy()
    actual = np.concatenate(
        [history[len(table) - origin * ahead :][:ahead] for origin in (1, 2, 3)]
    )
    ours = forecasts(table, ahead, mode)
    if ours is None:
        return dict.fromkeys(("miss", "score", "over_naive", "coverage"), np.nan)

    def miss(made: pd.DataFrame) -> float:
        return float(np.mean(abs(actual - made.value.to_numpy())))

    def width(made: pd.DataFrame) -> float:
        return interval_score(actual, made.low.to_numpy(), made.high.to_numpy())

    return {
        "miss": miss(ours) / miss(rival),
        "score": width(ours) / width(rival),
        "over_naive": miss(ours) / miss(naive),
        "coverage": float(
            np.mean((ours.low.to_numpy() <= actual) & (actual <= ours.high.to_numpy()))
        ),
    }


def main(folder: Path, modes: list[str]) -> int:
    met = []
    for mode in modes:
        sets = pd.read_csv(folder / "peers.csv").groupby("set")
        table = pd.DataFrame(
            {name: score(folder / f"{name}.csv", rows, mode) for name, rows in sets}
        ).T
        print(table.round(2))
        miss, width = np.exp(np.log(table[["miss", "score"]]).mean(skipna=False))
        worst, coverage = table.over_naive.max(), table.coverage.mean()
        print(
            f"{mode}: miss {miss:.2f} of auto.arima's ({MISS}), "
            f"interval score {width:.2f} ({SCORE}), "
            f"worst over naive {worst:.2f} ({WORST}), coverage {coverage:.0%} (90% to 98%)"
        )
        covers = COVERAGE[0] <= coverage <= COVERAGE[1]
        met.append(miss <= MISS and width <= SCORE and worst <= WORST and covers)
    return int(not all(met))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modes", nargs="*", default=list(RIVAL), help=", ".join(RIVAL))
    parser.add_argument("--folder", type=Path, default=Path(__file__).parent / "series")
    arguments = parser.parse_args()
    sys.exit(main(arguments.folder, arguments.modes))
