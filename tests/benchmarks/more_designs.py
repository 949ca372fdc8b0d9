"""Ten further studies for `truth.py`, of other shapes than those it was developed on.

Run it as `python tests/benchmarks/more_designs.py`, with the options of `truth.py`.
"""

import sys

import numpy as np
import pandas as pd
from designs import Draw, Rng, ar, arms, monthly, slope, study
from scipy.signal import lfilter
from scipy.special import expit
from truth import main


def multiplied_with_a_confounder(rng: Rng) -> Draw:
    size = rng.normal(size=400)
    x = 1 * (rng.random(400) < expit(size))
    base = np.exp(3 + 0.8 * size)
    y = base * 1.25**x * rng.gamma(4, 0.25, 400)
    informed = np.expm1(slope(np.log(y), x, size)) * np.mean(y / 1.25**x)
    return Draw(pd.DataFrame({"y": y, "x": x, "size": size}), 0.25 * np.exp(3.32), informed)


def saturating_dose(rng: Rng) -> Draw:
    x, z = rng.exponential(2, 250), rng.normal(size=250)
    y = 10 * x / (1.5 + x) + z + rng.normal(size=250)
    per_unit = np.mean(1.5 / (1.5 + x) ** 2)
    table = pd.DataFrame({"y": y, "x": x, "z": z})
    return Draw(table, 10 * per_unit, slope(y, x / (1.5 + x), z) * per_unit)


def controls_that_interact(rng: Rng) -> Draw:
    a, b = rng.normal(size=(2, 300))
    x = 0.7 * a * b + rng.normal(size=300)
    return study(0.5, 0.5 * x + a - b + 0.2 * a * b + rng.normal(size=300), x, a * b, a=a, b=b)


def rare_outcome_small_arm(rng: Rng) -> Draw:
    x, z = 1 * (rng.random(800) < 0.15), rng.normal(size=800)
    truth = np.mean(expit(-2.1 + 0.6 * z) - expit(-2.8 + 0.6 * z))
    return study(truth, 1 * (rng.random(800) < expit(-2.8 + 0.7 * x + 0.6 * z)), x, z=z)


def fading_adverts(rng: Rng) -> Draw:
    """A long geometric tail, under noise that does not carry over."""
    x = rng.gamma(2, 5, 200)
    stock = lfilter([0.25], [1, -0.75], x)[44:]
    y = 80 + 2 * stock + rng.normal(0, 2.5, 156)
    return monthly(2, slope(y, stock), y, x[44:])


def seasonal_prices(rng: Rng) -> Draw:
    month = np.arange(108) % 12
    wave = np.cos(2 * np.pi * month / 12)
    x = 10 + wave + 0.7 * ar(rng, 108, 0.4)
    y = 50 - x + 0.6 * wave + ar(rng, 108, 0.5)
    return monthly(-1, slope(y, x, np.eye(12)[month]), y, x)


def law_that_starts_late(rng: Rng) -> Draw:
    t = np.arange(120)
    x, y = 1 * (t >= 72), 60 + 0.05 * t - 5 * (t >= 81) + ar(rng, 120, 0.4)
    return monthly(-5 * 39 / 48, slope(y, 1 * (t >= 81), t) * 39 / 48, y, x)


def policy_in_some_regions(rng: Rng) -> Draw:
    region, year = np.divmod(np.arange(240), 12)
    x = 1 * ((region < 6) & (year >= 7))
    errors = np.concatenate([ar(rng, 12, 0.6) for _ in range(20)])
    y = 3.0 * (region < 6) + rng.normal(size=20)[region] + rng.normal(0.3, 0.5, 12).cumsum()[year]
    y += 1.5 * x + errors
    table = pd.DataFrame({"y": y, "x": x, "region": region, "year": 2008 + year})
    informed = slope(y, x, np.eye(20)[region], np.eye(12)[year])
    return Draw(table, 1.5, informed, {"cluster": "region", "time": "year"})


def uneven_schools(rng: Rng) -> Draw:
    school = np.repeat(np.arange(16), np.geomspace(5, 120, 16).astype(int))
    x = arms(rng, 16)[school]
    y = 0.4 * x + 0.5 * rng.normal(size=16)[school] + rng.normal(size=len(school))
    table = pd.DataFrame({"y": y, "x": x, "school": school})
    return Draw(table, 0.4, slope(y, x), {"cluster": "school"})


def blank_income(rng: Rng) -> Draw:
    """The control is blank more often where the response is high."""
    income = rng.normal(size=400)
    x = 0.7 * income + rng.normal(size=400)
    y = 0.5 * x + income + rng.normal(size=400)
    seen = rng.random(400) > expit(y - 1.5) * 0.8
    table = pd.DataFrame({"y": y, "x": x, "income": np.where(seen, income, np.nan)})
    return Draw(table, 0.5, slope(y, x, income), {"missing": "impute"})


MORE = (
    multiplied_with_a_confounder, saturating_dose, controls_that_interact, rare_outcome_small_arm,
    fading_adverts, seasonal_prices, law_that_starts_late, policy_in_some_regions, uneven_schools,
    blank_income,
)  # fmt: skip
DESIGNS = {design.__name__: design for design in MORE}

if __name__ == "__main__":
    sys.exit(main(DESIGNS))
