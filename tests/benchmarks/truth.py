"""Does the reported effect's interval hold the true effect, and does `sound` mean that it does?"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from designs import DESIGNS, DOUBTFUL, Draw, Rng
from product import run_folder, write_config

# Mean and worst coverage; the share called sound, and its coverage; width over the informed one.
COVERED, WORST, SOUND, SOUND_COVERED, WIDTH = 0.93, 0.83, 0.70, 0.93, 1.15
SOUND_IF_DOUBTFUL = 0.2


def score(design: Callable[[Rng], Draw], repeats: int, seed: int) -> dict[str, float]:
    draws = [design(np.random.default_rng([seed, repeat])) for repeat in range(repeats)]
    with tempfile.TemporaryDirectory() as name:
        for number, draw in enumerate(draws):
            others = ("y", draw.keys.get("time"), draw.keys.get("cluster"))
            write_config(
                Path(name), str(number), draw.table, response="y", formats=[],
                predictors=[column for column in draw.table if column not in others], **draw.keys,
            )  # fmt: skip
        results = run_folder(Path(name))
    rows = []
    for number, draw in enumerate(draws):
        result = results[str(number)]
        effect = next(each for each in result["recommended"]["effects"] if each["predictor"] == "x")
        rows.append(
            (effect["low"], effect["high"], draw.truth, result["verdict"]["effects"] == "sound")
        )
    low, high, truth, sound = np.array(rows, dtype=float).T
    covered = (low <= truth) & (truth <= high)
    needed = 3.92 * np.sqrt(np.mean([(draw.informed - draw.truth) ** 2 for draw in draws]))
    return {
        "covered": covered.mean(),
        "width": np.nanmedian(high - low) / needed,
        "sound": sound.mean(),
        "sound_and_wrong": np.mean(sound * ~covered),
    }


def main(designs: dict[str, Callable[[Rng], Draw]]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(designs), help=", ".join(designs))
    parser.add_argument("--repeats", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    scores = {
        name: score(designs[name], arguments.repeats, arguments.seed) for name in arguments.names
    }
    table = pd.DataFrame(scores).T
    print(table.round(2))
    covered, worst, sound = table.covered.mean(), table.covered.min(), table.sound.mean()
    sound_covered = 1 - table.sound_and_wrong.mean() / sound
    width = np.exp(np.log(table.width).mean())
    rash = max(score(design, 20, arguments.seed)["sound"] for design in DOUBTFUL)
    print(
        f"covered {covered:.0%} (target {COVERED:.0%}), worst {worst:.0%} ({WORST:.0%}), "
        f"sound {sound:.0%} ({SOUND:.0%}), of which covered {sound_covered:.0%} "
        f"({SOUND_COVERED:.0%}), width {width:.2f} ({WIDTH}), "
        f"sound if doubtful {rash:.0%} ({SOUND_IF_DOUBTFUL:.0%})"
    )
    trusted = sound >= SOUND and sound_covered >= SOUND_COVERED and rash <= SOUND_IF_DOUBTFUL
    return int(not (covered >= COVERED and worst >= WORST and trusted and width <= WIDTH))


if __name__ == "__main__":
    sys.exit(main(DESIGNS))
