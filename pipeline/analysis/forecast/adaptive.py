"""statsmodels' models of one series, each giving its forecasts from every origin at once.

All are linear, so a forecast from an earlier origin is the value that came, less the news since.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pipeline.analysis.models.unit_root import kpss

FEWEST = 10
SEASONAL, STRONGLY_SEASONAL = 0.2, 0.6  # shares of the variance about the trend


@dataclass(frozen=True)
class Paths:
    values: np.ndarray  # the series, then its forecasts
    news: np.ndarray  # what each period held that was not foreseen
    impulse: np.ndarray  # how much of that is left, 0, 1, 2... periods later

    def after(self, known: int) -> np.ndarray:
        """The forecasts once so many values are known."""
        ahead = slice(known, known + len(self.impulse))
        return self.values[ahead] - np.convolve(self.news[ahead], self.impulse)[: len(self.impulse)]


def last_cycle(series: np.ndarray, learned: int, cycle: int, horizon: int) -> Paths:
    cycle = cycle if learned >= cycle else 1
    values = np.r_[series, np.resize(series[-cycle:], horizon)]
    news = np.r_[np.zeros(cycle), values[cycle:] - values[:-cycle]]
    return Paths(values, news, 1.0 * (np.arange(horizon) % cycle == 0))


def smoothing(series: np.ndarray, learned: int, cycle: int, horizon: int) -> Paths:
    """Exponential smoothing with a damped trend, its rates taken from `learned` values."""
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    if learned < FEWEST or not (unit := series[:learned].std()) > 0:
        return last_cycle(series, learned, 1, horizon)
    centre = series[:learned].mean()
    z, seasonal = (series - centre) / unit, _season_share(series[:learned], cycle) > SEASONAL
    form = {
        "trend": "add",
        "damped_trend": True,
        "seasonal": "add" if seasonal else None,
        "seasonal_periods": cycle if seasonal else None,
    }
    model = ETSModel(z[:learned], initialization_method="heuristic", **form)
    rates = model.fit(disp=False, maxiter=50, return_params=True)
    start = {"initial_level": model.initial_level, "initial_trend": model.initial_trend}
    start |= {"initial_seasonal": model.initial_seasonal} if seasonal else {}
    found = ETSModel(z, initialization_method="known", **start, **form).smooth(rates)
    steps = np.arange(1, horizon)
    impulse = found.alpha + found.beta * np.cumsum(found.phi**steps)
    impulse += found.gamma * (steps % cycle == 0) if seasonal else 0
    values, news = np.r_[z, found.forecast(horizon)], np.r_[found.resid, np.zeros(horizon)]
    return Paths(centre + unit * values, unit * news, np.r_[1.0, impulse])


def arima(series: np.ndarray, learned: int, cycle: int, horizon: int) -> Paths:
    """ARMA(1, 1) with one seasonal term, differenced as the season's strength and KPSS say."""
    from scipy import signal
    from statsmodels.tsa.statespace.sarimax import SARIMAX

    share, differences = _season_share(series[:learned], cycle), np.ones(1)
    by_season = share > STRONGLY_SEASONAL
    if by_season:
        differences = np.r_[1, np.zeros(cycle - 1), -1]
    if learned < len(differences) + 2 * FEWEST:
        return smoothing(series, learned, cycle, horizon)
    by_period = kpss(np.convolve(series[:learned], differences, "valid"))[1] < 0.05
    differences = np.convolve(differences, [1, -1]) if by_period else differences
    changes, lost = np.convolve(series, differences, "valid"), len(differences) - 1
    seen = changes[: learned - lost]
    drift, unit = 0 if by_season and by_period else seen.mean(), seen.std()
    if not unit > 0:
        return smoothing(series, learned, cycle, horizon)
    of_season = (0, 0, 1, cycle) if by_season else (1, 0, 0, cycle) if share else (0, 0, 0, 0)

    def model(values: np.ndarray) -> SARIMAX:
        return SARIMAX(
            (values - drift) / unit,
            order=(1, 0, 1),
            seasonal_order=of_season,
            concentrate_scale=True,
        )

    rates = model(seen).fit(disp=False, maxiter=30, return_params=True)
    found = model(changes).filter(rates, cov_type="none")
    ahead = drift + unit * found.forecast(horizon)
    if lost:
        ahead = signal.lfilter(
            [1], differences, ahead, zi=signal.lfiltic([1], differences, series[::-1])
        )[0]
    memory = np.convolve(found.polynomial_reduced_ar, differences)
    impulse = signal.lfilter(found.polynomial_reduced_ma, memory, np.eye(1, horizon)[0])
    return Paths(
        np.r_[series, ahead], np.r_[np.zeros(lost), unit * found.resid, np.zeros(horizon)], impulse
    )


def _season_share(series: np.ndarray, cycle: int) -> float:
    from statsmodels.tsa.seasonal import seasonal_decompose

    if cycle < 2 or len(series) < max(2 * cycle + 2, FEWEST + cycle):
        return 0.0
    parts = seasonal_decompose(series, period=cycle)
    return float(
        np.nan_to_num(1 - np.nanvar(parts.resid) / np.nanvar(parts.resid + parts.seasonal))
    )


def steadiest_power(series: np.ndarray, cycle: int) -> float:
    """1, 0.5 or 0 for the logarithm: that which makes each cycle's spread most alike (Guerrero)."""
    size = max(min(cycle, len(series) // 3), 4)
    if series.min() < 0 or len(series) < 3 * size:
        return 1
    blocks = sliding_window_view(series, size)[::-size]
    powers = (1, 0.5, 0) if series.min() > 0 else (1, 0.5)
    spreads = (
        blocks.std(axis=1) / np.maximum(blocks.mean(axis=1), 1e-300) ** (1 - power)
        for power in powers
    )
    return powers[
        int(np.argmin([np.nan_to_num(each.std() / each.mean(), nan=np.inf) for each in spreads]))
    ]
