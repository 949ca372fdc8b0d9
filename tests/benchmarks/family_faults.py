"""How often is a fault planted in chances or counts named, alone, and how often one that is not?"""

import argparse
import sys

import numpy as np
import pandas as pd
from scipy.special import expit

import pipeline

RIGHT, FALSE_ALARMS = 0.90, 0.05
SIZES = (300, 1500)
CAUSES = {
    "none": set(),
    "curve": {"linearity"},
    "interaction": {"linearity"},
    "overdispersion": {"dispersion"},
    "excess_zeros": {"dispersion"},
}
KEYS = {
    "yes_or_no": {"family": "binomial"},
    "trials": {"trials": "size"},
    "poisson": {"exposure": "size"},
    "negative_binomial": {"family": "negative_binomial"},
}
# A single yes-or-no cannot vary more than its chance says, and a negative binomial is meant to.
FAULTS = {
    "yes_or_no": ("none", "curve", "interaction"),
    "trials": ("none", "curve", "interaction", "overdispersion"),
    "poisson": ("none", "curve", "interaction", "overdispersion", "excess_zeros"),
    "negative_binomial": ("none", "curve", "interaction", "excess_zeros"),
}


def plant(family: str, fault: str, n: int, rng: np.random.Generator) -> pd.DataFrame:
    x1, x2, x3 = rng.normal(size=n), rng.uniform(-1.7, 1.7, n), rng.integers(0, 2, n)
    size = rng.integers(5, 30, n)
    link = 0.5 * x1 - 0.3 * x2 + 0.3 * x3
    strength = 0.8 if family == "yes_or_no" else 0.3  # a yes-or-no tells less than a count
    match fault:
        case "curve":
            link -= strength * (x1**2 - 1)
        case "interaction":
            link += strength * x1 * x2
        case "overdispersion":
            link += 0.6 * rng.normal(size=n)
    match family:
        case "yes_or_no":
            y = rng.binomial(1, expit(link - 0.5))
        case "trials":
            y = rng.binomial(size, expit(link - 0.5))
        case "poisson":
            y = rng.poisson(0.2 * size * np.exp(link))
        case _:
            y = rng.poisson(6 * np.exp(link) * rng.gamma(3, 1 / 3, n))
    if fault == "excess_zeros":
        y *= rng.random(n) > 0.25
    return pd.DataFrame({"y": y, "x1": x1, "x2": x2, "x3": x3, "size": size})


def causes(family: str, table: pd.DataFrame) -> set[str]:
    report = pipeline.fit(table, response="y", predictors=["x1", "x2", "x3"], **KEYS[family])
    return set(report.result.diagnosis.causes)


def score(repeats: int, seed: int) -> pd.DataFrame:
    rng, rows = np.random.default_rng(seed), []
    for family, faults in FAULTS.items():
        # Clean cases are drawn twice as often, since false alarms are rare.
        for fault in ("none", *faults):
            for n in SIZES * repeats:
                found = causes(family, plant(family, fault, n, rng))
                rows.append((family, fault, n, found == CAUSES[fault], " ".join(sorted(found))))
    return pd.DataFrame(rows, columns=["family", "fault", "n", "right", "named"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    table = score(arguments.repeats, arguments.seed)
    print(table.pivot_table("right", ["family", "fault"], "n").round(2))
    if not table.right.all():
        print(table[~table.right].drop(columns="right").value_counts(sort=False).to_string())
    clean = table.fault == "none"
    right, false_alarms = table.right[~clean].mean(), (~table.right[clean]).mean()
    print(
        f"right {right:.1%} of {(~clean).sum()} (target {RIGHT:.0%}), "
        f"false alarms {false_alarms:.1%} of {clean.sum()} ({FALSE_ALARMS:.0%})"
    )
    return int(right < RIGHT or false_alarms > FALSE_ALARMS)


if __name__ == "__main__":
    sys.exit(main())
