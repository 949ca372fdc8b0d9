"""Tables with known faults, in many shapes. A diagnosis is right if it names exactly those.

Each shape edits a clean `Draw`. Its sizes, signs and units are drawn at random, so every seed
gives new cases.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import signal

SHAPES = {}


@dataclass
class Draw:
    rng: np.random.Generator
    n: int
    a: np.ndarray
    b: np.ndarray
    kind: np.ndarray
    error: np.ndarray
    extra: np.ndarray
    frequency: str | None = None

    def size(self, low, high):
        return self.rng.uniform(low, high) * self.rng.choice([-1, 1])

    def in_time(self, frequency="MS"):
        self.frequency = frequency if self.n <= 2000 else "D"
        self.a = remembering(self.a, [0.4]) * 0.9
        return np.arange(self.n) / self.n


def remembering(shocks, shares):
    return signal.lfilter([1], [1, *np.negative(shares)], shocks)


def shape(*causes):
    def register(edit):
        SHAPES[edit.__name__] = (set(causes), edit)
        return edit

    return register


@shape()
def clean(d):
    pass


@shape()
def clean_in_time(d):
    d.in_time("W")


@shape()
def clean_with_skewed_predictor(d):
    d.a = d.rng.lognormal(0, 0.7, d.n)


@shape()
def cointegrated(d):
    d.in_time()
    d.a = d.rng.normal(size=d.n).cumsum()


@shape()
def harmless_departures(d):
    d.extra = 0.04 * d.a**2
    d.error = d.rng.standard_t(25, d.n) * np.exp(0.04 * d.b)


@shape("linearity")
def diminishing_returns(d):
    d.a = d.rng.lognormal(0, 0.8, d.n)
    d.extra = d.size(2.5, 4) * np.log(d.a)


@shape("linearity")
def wave(d):
    d.extra = d.size(1.3, 2) * np.sin(2.2 * d.b)


@shape("linearity")
def hinge(d):
    d.extra = d.size(2.5, 4) * np.maximum(d.a - d.rng.uniform(-0.5, 0.5), 0)


@shape("linearity")
def growth(d):
    d.extra = d.size(1.2, 2) * np.exp(d.b)


@shape("linearity")
def joint_effect(d):
    d.extra = d.size(0.8, 1.3) * d.a * d.b


@shape("linearity")
def slope_by_category(d):
    d.extra = d.size(1.8, 2.5) * d.a * (d.kind == "red")


@shape("constant_variance")
def noisy_category(d):
    d.error *= np.where(d.kind == "red", d.rng.uniform(3, 4), 1)


@shape("constant_variance")
def noisy_at_both_ends(d):
    d.error *= 0.3 + d.b**2


@shape("constant_variance")
def funnel(d):
    d.error *= 0.3 + (d.b - d.b.min())


@shape("constant_variance")
def noisier_with_time(d):
    d.error *= 0.4 + 3 * d.in_time()


@shape("independence")
def seasonal_pattern(d):
    d.in_time()
    period = 12 if d.frequency == "MS" else 7
    d.extra = d.size(1.3, 2) * np.sin(2 * np.pi * np.arange(d.n) / period)


@shape("independence")
def seasonal_memory(d):
    d.in_time("W" if d.n > 1000 else "QS")
    d.error = remembering(d.error, [0, 0, 0, 0.7])


@shape("independence")
def moving_average(d):
    d.in_time()
    d.error = signal.lfilter([1, 0.8], [1], d.error)


@shape("independence")
def zigzag(d):
    d.in_time()
    d.error = remembering(d.error, [-0.6])


@shape("normality")
def heavy_tails(d):
    d.error = d.rng.laplace(size=d.n) * d.rng.gamma(6, 1 / 6, d.n)


@shape("normality")
def long_lower_tail(d):
    d.error = -d.rng.lognormal(0, 0.7, d.n)


@shape("outliers")
def slipped_decimals(d):
    rows = d.rng.choice(d.n, max(1, d.n // 100), replace=False)
    d.extra[rows] = [d.size(12, 30) for _ in rows]


@shape("outliers")
def stray_batch(d):
    rows = d.rng.choice(d.n, d.n // 16, replace=False)
    d.extra[rows] = d.size(9, 12)


@shape("collinearity")
def twins(d):
    d.b = -3 * d.a + 0.4 * d.rng.normal(size=d.n)


@shape("stationarity")
def drifting_walks(d):
    d.in_time()
    d.a, d.error = (0.3 + d.rng.normal(size=d.n)).cumsum(), (0.2 + d.error).cumsum()


@shape("stationarity")
def shared_trend(d):
    time = d.in_time()
    d.a, d.extra = d.a + 6 * time, d.size(10, 15) * time


@shape("stability")
def level_jump(d):
    d.extra = d.size(2, 4) * (d.in_time() > d.rng.uniform(0.25, 0.75))


@shape("stability")
def slope_flip(d):
    d.extra = d.size(1.8, 3) * d.b * (d.in_time() > d.rng.uniform(0.25, 0.75))


@shape("stability")
def passing_slump(d):
    time, start = d.in_time(), d.rng.uniform(0.15, 0.55)
    d.extra = d.size(3, 4) * ((time > start) & (time < start + d.rng.uniform(0.1, 0.35)))


@shape("linearity", "constant_variance")
def curve_and_noisy_category(d):
    hinge(d)
    noisy_category(d)
    d.error /= 1.5


@shape("linearity", "independence")
def curve_and_memory(d):
    d.in_time()
    wave(d)
    d.error = remembering(d.error, [0.6])


@shape("outliers", "collinearity")
def strays_and_twins(d):
    slipped_decimals(d)
    twins(d)


@shape("stability", "constant_variance")
def jump_and_funnel(d):
    level_jump(d)
    funnel(d)
    d.error /= 2


# Shapes from here on are held out: no threshold was chosen with them in view. Keep it so.
TUNED_ON = tuple(SHAPES)


@shape()
def clean_with_counts_as_predictor(d):
    d.a = d.rng.poisson(3, d.n).astype(float)


@shape()
def clean_with_seasonal_predictor(d):
    d.in_time()
    d.a = d.a / 2 + 2 * np.cos(2 * np.pi * np.arange(d.n) / 12)


@shape("linearity")
def plateau(d):
    d.extra = d.size(2.5, 4) * np.tanh(3 * d.b)


@shape("linearity")
def bump(d):
    d.extra = d.size(3, 5) * np.exp(-2 * (d.b - d.rng.uniform(-0.5, 0.5)) ** 2)


@shape("linearity")
def reciprocal(d):
    d.a = d.rng.uniform(0.4, 4, d.n)
    d.extra = d.size(5, 8) / d.a


@shape("linearity")
def threshold(d):
    d.extra = d.size(3.5, 5) * (d.b > d.rng.uniform(-0.5, 0.5))


@shape("constant_variance")
def calm_category(d):
    d.error *= np.where(d.kind == "blue", 0.25, 1)


@shape("constant_variance")
def noisy_middle(d):
    d.error *= 0.4 + 2 * np.exp(-2 * d.b**2)


@shape("independence")
def cycles(d):
    d.in_time()
    d.error = remembering(d.error, [1.0, -0.5])


@shape("independence")
def weekend_bump(d):
    d.in_time("D")
    d.extra = d.size(2, 3) * (np.arange(d.n) % 7 < 2)


@shape("normality")
def waiting_times(d):
    d.error = d.rng.exponential(size=d.n)


@shape("outliers")
def missing_value_codes(d):
    d.extra[d.rng.choice(d.n, 2, replace=False)] = -999


@shape("stationarity")
def smooth_walks(d):
    d.in_time("W")
    d.a, d.error = (remembering(each, [0.4]).cumsum() for each in (d.a, d.error))


@shape("independence", "outliers")
def memory_and_strays(d):
    d.in_time()
    d.error = remembering(d.error, [0.6])
    slipped_decimals(d)


@shape("linearity", "normality")
def curve_and_long_tail(d):
    bump(d)
    long_lower_tail(d)


def plant(name, n, seed):
    """Return the table and the causes. The model is y on a, b and kind."""
    causes, edit = SHAPES[name]
    rng = np.random.default_rng([seed, n, *name.encode()])
    kind = rng.choice(["blue", "green", "red"], n)
    a, b = rng.normal(size=n), rng.uniform(-1.8, 1.8, n)
    d = Draw(rng, n, a, b, kind, rng.normal(size=n), np.zeros(n))
    edit(d)
    y = rng.choice([0, 40, 500]) + 1.5 * d.a - d.b + (kind == "green") + d.extra + d.error
    units = 10.0 ** rng.integers(-4, 7, 3)
    table = pd.DataFrame({"y": y, "a": d.a, "b": d.b}) * units
    if d.frequency:
        table["date"] = pd.date_range("1850-01-01", periods=n, freq=d.frequency)
    return table.assign(kind=kind), causes
