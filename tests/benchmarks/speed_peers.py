"""Time a whole report beside R's bare fit of the same model, each as a whole process.

It needs `Rscript` on the path, with the packages data.table, fixest and forecast.
"""

import statistics
import tempfile
from pathlib import Path

import speed
from product import command

PEERS = {
    "panel": """
        d <- data.table::fread(commandArgs(TRUE)[1])
        summary(fixest::feols(y ~ .[paste0("x", 0:9)] | firm + year, d, cluster = ~firm))
    """,
    "forecast": """
        d <- read.csv(commandArgs(TRUE)[1])
        forecast::forecast(forecast::auto.arima(ts(d$visshort, frequency = 12)), h = 12)
    """,
}

if __name__ == "__main__":
    speed.SIZES["panel"] = (1_000_000, 10)
    for name, script in PEERS.items():
        with tempfile.TemporaryDirectory() as folder:
            config = speed.workload(name, Path(folder))
            (peer := Path(folder, "peer.R")).write_text(script)
            runs = {
                "ours": command(config, Path(folder, "out"), "--force"),
                "R": ["Rscript", str(peer), str(config.with_suffix(".csv"))],
            }
            for who, arguments in runs.items():
                measured = [speed.measure(arguments) for _ in range(3)]
                seconds, megabytes = map(statistics.median, zip(*measured, strict=True))
                print(f"{name}, {who}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
