"""Whatever the kind of response, the layout and the keys, a usable table gets a whole page."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import pipeline


def drawn(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    shops, months = pick((1, 25), (1, 60), (8, 14))
    n = shops * months
    table = pd.DataFrame(
        {
            "x": pick(rng.normal(size=n), rng.lognormal(0, 1.5, n), rng.normal(size=n).cumsum()),
            "kind": rng.choice(list("uvw"), n),
            "size": rng.integers(1, 30, n),
            "shop": np.repeat(np.arange(shops), months),
            "month": np.tile(pd.period_range("2000-01", periods=months, freq="M"), shops),
            "law": 1 * (np.arange(months) >= rng.integers(3, months - 2, (shops, 1))).ravel(),
        }
    )
    z = (table.x - table.x.mean()) / table.x.std()
    link = (z + pick(0, 0.5) * z**2 + table.law + pick(0, 2) * rng.standard_t(2, n)).clip(-9, 9) - 1
    table["y"], keys = pick(
        (link + rng.normal(size=n), {}),
        (np.exp(link + rng.normal(size=n)), {"response": "log(y)"}),
        (rng.poisson(np.exp(link)), {}),
        (rng.poisson(table["size"] * np.exp(link)), {"exposure": "size"}),
        (rng.binomial(1, expit(link)), {}),
        (rng.binomial(table["size"], expit(link)), {"trials": "size"}),
    )
    table.loc[rng.random(n) < pick(0, 0.1), "x"] = np.nan
    keys |= pick({"entity": "shop"}, {"cluster": "shop"}) if shops > 1 else {}
    keys |= pick({}, {"forecast": 3}) | {"missing": pick("drop", "impute"), "time": "month"}
    return table, {"response": "y", "predictors": pick(["x"], ["law", "x", "kind"])} | keys


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_it_gets_a_page_and_ranges_that_hold_their_values(seed, tmp_path):
    table, keys = drawn(seed)
    report = pipeline.fit(table, **keys)
    report.save(tmp_path / "page.html")
    assert "The answer" in (tmp_path / "page.html").read_text(encoding="utf-8")
    if "forecast" in keys:
        found = report.predictions
        assert len(found) == 3 * table.shop.nunique()
        assert ((found.low <= found.value) & (found.value <= found.high)).all()
