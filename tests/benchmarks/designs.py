"""Studies as people run them, each with the true mean slope of `y` in `x`, or mean contrast.

`informed` is the estimate of an analyst who knows the design. Its spread over the draws is the
yardstick for the width of our intervals.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

Rng = np.random.Generator


@dataclass(frozen=True)
class Draw:
    table: pd.DataFrame
    truth: float
    informed: float
    keys: dict[str, Any] = field(default_factory=dict)


def slope(y: np.ndarray, x: np.ndarray, *controls: np.ndarray) -> float:
    return float(np.linalg.lstsq(np.column_stack([x, np.ones(len(y)), *controls]), y)[0][0])


def study(
    truth: float, y: np.ndarray, x: np.ndarray, *hidden: np.ndarray, **controls: np.ndarray
) -> Draw:
    table = pd.DataFrame({"y": y, "x": x, **controls})
    return Draw(table, truth, slope(y, x, *controls.values(), *hidden))


def monthly(truth: float, informed: float, y: np.ndarray, x: np.ndarray) -> Draw:
    months = pd.date_range("2012-01", periods=len(y), freq="MS")
    return Draw(pd.DataFrame({"y": y, "x": x, "month": months}), truth, informed, {"time": "month"})


def arms(rng: Rng, n: int) -> np.ndarray:
    return rng.permutation(np.arange(n) % 2)


def ar(rng: Rng, n: int, carry: float) -> np.ndarray:
    return lfilter([1], [1, -carry], rng.normal(size=n + 100))[100:]


def clean(rng: Rng) -> Draw:
    x, z, e = rng.normal(size=(3, 100))
    return study(1, 10 + x + z + e, x, z=z)


def skewed_revenue(rng: Rng) -> Draw:
    x = arms(rng, 300)
    return study(0.3 * np.exp(3.5), rng.lognormal(3, 1, 300) * 1.3**x, x)


def same_mean_other_shape(rng: Rng) -> Draw:
    x = arms(rng, 300)
    return study(0, rng.gamma(2 - x, 50 / (2 - x)), x)


def add_on(rng: Rng) -> Draw:
    """Eight in a hundred of the treated buy an extra."""
    x = arms(rng, 300)
    return study(8, rng.normal(50, 10, 300) + 100 * x * (rng.random(300) < 0.08), x)


def large_accounts(rng: Rng) -> Draw:
    """The lift falls on the large accounts alone, which are also noisier."""
    x, large = arms(rng, 200), 1.0 * (rng.random(200) < 0.3)
    y = 20 + 30 * large + 20 * x * large + rng.normal(0, 8 + 32 * large)
    return study(6, y, x, large=large)


def counts(rng: Rng) -> Draw:
    x, z = rng.normal(size=(2, 200))
    mean = np.exp(0.3 + 0.5 * x + 0.4 * z)
    return study(0.5 * mean.mean(), rng.negative_binomial(2, 2 / (2 + mean)), x, z=z)


def yes_or_no(rng: Rng) -> Draw:
    x, z = rng.normal(size=(2, 300))
    chance = expit(-1 + x + z)
    return study(np.mean(chance * (1 - chance)), 1 * (rng.random(300) < chance), x, z=z)


def floor_at_zero(rng: Rng) -> Draw:
    x, z, e = rng.normal(size=(3, 200))
    return study(0.5, np.maximum(0, x + z + e), x, z=z)


def diminishing_returns(rng: Rng) -> Draw:
    x = rng.lognormal(0, 0.6, 300)
    y, per_unit = 5 + np.log(x) + rng.normal(0, 0.7, 300), np.mean(1 / x)
    return Draw(pd.DataFrame({"y": y, "x": x}), per_unit, slope(y, np.log(x)) * per_unit)


def uneven_uptake(rng: Rng) -> Draw:
    """It works only for the young, who also take it up far more often."""
    young = arms(rng, 600)
    x = 1 * (rng.random(600) < np.where(young, 0.5, 0.08))
    y = 10 + 4 * x * young + rng.normal(0, 2, 600)
    return study(2, y, x, x * (young - 0.5), young=young)


def curved_control(rng: Rng) -> Draw:
    z = rng.uniform(-2, 2, 300)
    x = z**2 + rng.normal(size=300)
    return study(0, z + 0.2 * z**2 + rng.normal(size=300), x, z**2, z=z)


def blank_control(rng: Rng) -> Draw:
    big = rng.random(300) < 0.5
    x = 1 * (rng.random(300) < np.where(big, 0.8, 0.2))
    y, seen = 3 * big + rng.normal(size=300), rng.random(300) > 0.25
    table = pd.DataFrame(
        {"y": y, "x": x, "size": pd.Series(np.where(big, "big", "small")).where(seen)}
    )
    return Draw(table, 0, slope(y[seen], x[seen], big[seen]), {"missing": "impute"})


def few_treated_sites(rng: Rng) -> Draw:
    site = np.repeat(np.arange(30), 8)
    x, y = 1 * (site < 3), rng.normal(size=30)[site] + rng.normal(size=240)
    return Draw(pd.DataFrame({"y": y, "x": x, "site": site}), 0, slope(y, x), {"cluster": "site"})


def panel(rng: Rng) -> Draw:
    """Firms with more x have more y, yet within a firm more x lowers y."""
    firm, year = np.divmod(np.arange(180), 6)
    level = rng.normal(size=30)[firm]
    x = level + rng.normal(0, 0.6, 180)
    y = 2 * level - 0.5 * x + rng.normal(size=180)
    table = pd.DataFrame({"y": y, "x": x, "firm": firm, "year": 2010 + year})
    return Draw(table, -0.5, slope(y, x, np.eye(30)[firm]), {"cluster": "firm", "time": "year"})


def law_phased_in(rng: Rng) -> Draw:
    t = np.arange(96)
    x, lift = 1 * (t >= 60), 4 * np.clip((t - 59) / 4, 0, 1)
    y = 100 + lift + ar(rng, 96, 0.3)
    return monthly(lift[60:].mean(), slope(y, x, t), y, x)


def law_on_a_trend(rng: Rng) -> Draw:
    t = np.arange(72)
    x, y = 1 * (t >= 36), 100 + 0.03 * t + rng.normal(size=72)
    return monthly(0, slope(y, x, t), y, x)


def carry_over(rng: Rng) -> Draw:
    """The truth is the total over this month and the next two."""
    x = 20 + ar(rng, 122, 0.5)
    y = 0.4 * x[2:] + 0.4 * x[1:-1] + 0.2 * x[:-2] + rng.normal(0, 0.5, 120)
    return monthly(1, slope(y, x[2:], np.diff(x)[1:], np.diff(x)[:-1]), y, x[2:])


def slow_to_adjust(rng: Rng) -> Draw:
    """Each month y closes 30% of its gap to twice x, which wanders. The truth is the long run."""
    x = rng.normal(size=122).cumsum()
    y = lfilter([1], [1, -0.7], 0.6 * x + rng.normal(size=122))[2:]
    return monthly(2, slope(y, x[2:], np.diff(x)[1:], np.diff(x)[:-1]), 100 + y, 50 + x[2:])


def unrelated_walks(rng: Rng) -> Draw:
    x, y = 50 + rng.normal(size=(2, 80)).cumsum(axis=1)
    return monthly(0, slope(np.diff(y), np.diff(x)), y, x)


def one_treated_site(rng: Rng) -> Draw:
    site = np.repeat(np.arange(25), 10)
    x, y = 1 * (site == 0), rng.normal(size=25)[site] + rng.normal(size=250)
    return Draw(pd.DataFrame({"y": y, "x": x, "site": site}), 0, slope(y, x), {"cluster": "site"})


def nothing_to_compare(rng: Rng) -> Draw:
    """The treated and the rest share no ages."""
    x = arms(rng, 200)
    age = rng.uniform(20, 30, 200) + 40 * x
    return study(0, 10 * np.sin(age / 14) + rng.normal(0, 3, 200), x, age=age)


def high_values_go_missing(rng: Rng) -> Draw:
    x = rng.normal(size=300)
    y = x + rng.normal(size=300)
    table = pd.DataFrame({"y": y, "x": np.where(rng.random(300) < expit(2 * y), np.nan, x)})
    return Draw(table, 1, slope(y, x))


def coin_on(path: Path) -> Callable[[Rng], Draw]:
    """Real rows, a coin toss for x, and a lift of a fifth for those who win it."""
    whole = pd.read_csv(path)
    whole = whole.rename(columns={whole.columns[0]: "y"})

    def draw(rng: Rng) -> Draw:
        table = whole.iloc[rng.integers(len(whole), size=250)].assign(x=arms(rng, 250))
        table["y"] *= 1 + 0.2 * table.x
        controls = pd.get_dummies(table.drop(columns=["y", "x"]), dtype=float).to_numpy()
        return Draw(table, 0.2 * whole.y.mean(), slope(table.y, table.x, controls))

    return draw


HERE = Path(__file__).parent
SIMULATED = (
    clean, skewed_revenue, same_mean_other_shape, add_on, large_accounts, counts, yes_or_no,
    floor_at_zero, diminishing_returns, uneven_uptake, curved_control, blank_control,
    few_treated_sites, panel, law_phased_in, law_on_a_trend, carry_over, slow_to_adjust,
    unrelated_walks,
)  # fmt: skip
# The data cannot settle these, and shows that it cannot.
DOUBTFUL = (one_treated_site, nothing_to_compare, high_values_go_missing)
DESIGNS = {design.__name__: design for design in SIMULATED} | {
    "coin_on_visits": coin_on(HERE / "outcomes" / "visits.csv"),
    "coin_on_trips": coin_on(HERE / "outcomes" / "trips.csv"),
    "coin_on_wages": coin_on(HERE / "real" / "slid.csv"),
}
