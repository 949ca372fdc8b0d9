"""From a YAML config, or a DataFrame, to a regression report. See docs/python.md."""

from __future__ import annotations

import warnings
from os import PathLike
from typing import TYPE_CHECKING, Any

from pipeline.errors import ConfigError, DataError, PipelineError
from pipeline.version import __version__

if TYPE_CHECKING:
    import pandas as pd

    from pipeline.api import FittedReport
    from pipeline.runner.batch import Outcome

__all__ = ["ConfigError", "DataError", "PipelineError", "__version__", "fit", "run"]
ALARM = 3  # the exit code of a report that was made, and met a `fail_on` condition


def fit(frame: pd.DataFrame, /, **keys: Any) -> FittedReport:
    """Analyse a frame. `keys` are those of a config, such as `response` and `predictors`."""
    with warnings.catch_warnings():  # libraries add filters as they are imported
        from pipeline.api import FittedReport

        return FittedReport(frame, keys)


def run(
    *configs: str | PathLike[str],
    out: str | PathLike[str] = "reports",
    force: bool = False,
    jobs: int = 1,
) -> list[Outcome]:
    """Do what the command does. If any config fails, raise once the others are done."""
    from pipeline.runner import batch

    outcomes = batch.run(configs, out, force, jobs)
    if failed := [each for each in outcomes if each.exit_code not in (0, ALARM)]:
        kind = ConfigError if failed[0].exit_code == ConfigError.exit_code else PipelineError
        raise kind("\n".join(each.error or each.name for each in failed))
    return outcomes
