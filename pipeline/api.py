"""What `pipeline.fit` returns: one analysis, as frames, pages and predictions."""

import html
import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from pipeline.analysis.analyse import predict_only, quietly
from pipeline.analysis.declared import declare
from pipeline.analysis.models.export import as_statsmodels
from pipeline.analysis.prediction.requests import OUTPUTS
from pipeline.config.loading import validated
from pipeline.config.report_keys import PageFormat
from pipeline.data.load import load, with_asked
from pipeline.errors import ConfigError
from pipeline.publish import clock
from pipeline.report.render import headline, report_files, summary_text
from pipeline.report.search_path import user_files
from pipeline.report.wording import wording
from pipeline.results import Result, Verdict
from pipeline.runner.task import worded_analysis

FORMATS: dict[str, PageFormat] = {
    ".html": "html",
    ".md": "markdown",
    ".pdf": "pdf",
    ".docx": "docx",
}
ONLY_IN_A_RUN = ("dataset", "by", "formats", "email", "expect", "fail_on")
EFFECT_COLUMNS = ("estimate", "low", "high", "se", "p", "claim", "kind", "reference", "caveat")
TERM_COLUMNS = ("estimate", "se", "t", "p", "low", "high")


class FittedReport:
    result: Result  # all that results.json would hold

    def __init__(self, frame: pd.DataFrame, keys: dict[str, Any]) -> None:
        if unwanted := [key for key in ONLY_IN_A_RUN if key in keys]:
            raise ConfigError(f"`{unwanted[0]}` needs a config file; use `pipeline.run`")
        self._config = validated({"dataset": "frame", **keys})
        self._table, self._made_at = load(self._config, _checked(frame)), clock.now()
        self._analysis = worded_analysis(self._table, self._config)[0]
        self.result = self._analysis.result

    @property
    def headline(self) -> str:
        return headline(self.result, self._config)

    @property
    def verdict(self) -> Verdict:
        return self.result.verdict

    @property
    def effects(self) -> pd.DataFrame:
        """The reported effects, per unit of each predictor and in the response's own units."""
        return _frame(self.result.recommended.effects, "predictor", EFFECT_COLUMNS)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Those of the declared model."""
        return _frame(self.result.declared.terms, "term", TERM_COLUMNS)

    @property
    def checks(self) -> pd.DataFrame:
        """Each assumption of the declared model, and whether it is a root cause."""
        causes, found = self.result.diagnosis.causes, self.result.declared.assumptions
        rows = [(id, each.status, id in causes, each.reason) for id, each in found.items()]
        return _indexed(rows, ["assumption", "status", "cause", "reason"])

    @property
    def predictions(self) -> pd.DataFrame | None:
        """What `predict` or `forecast` asked for, as in predictions.csv."""
        return self._analysis.predictions_table

    def predict(self, frame: pd.DataFrame) -> pd.DataFrame:
        """A value, its range and a note for each row, as if they were under `predict`."""
        if not len(_checked(frame)):
            return pd.DataFrame(columns=OUTPUTS, index=frame.index)
        config = self._config.model_copy(update={"forecast": None})
        with warnings.catch_warnings():
            made = predict_only(with_asked(self._table, config, frame), config)
        notes = pd.Series(wording(user_files(config))(made.notes), dtype="str")
        found = made.frame[list(OUTPUTS)].iloc[: len(frame)]
        return found.assign(note=notes.take(found["note"]).array).set_axis(frame.index)

    def save(self, path: str | PathLike[str]) -> Path:
        """The suffix gives the format. Markdown's figures go in a folder beside it."""
        path = Path(path).expanduser()
        if path.suffix.lower() not in FORMATS:
            raise ConfigError(f"the name `{path.name}` must end in {', '.join(FORMATS)}")
        files = self._files(FORMATS[path.suffix.lower()], path.stem)
        for name, content in files.items():
            target = path.parent / name if "/" in name else path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        return path

    def to_statsmodels(self) -> Any:
        """The declared model, fitted by statsmodels on the same rows and columns."""
        with quietly():
            return as_statsmodels(declare(self._table, self._config).fit)

    def __repr__(self) -> str:
        return summary_text(self._config, self.result, None)

    def _repr_html_(self) -> str:
        """In a frame, so that neither its styles nor a notebook's reach the other."""
        page = html.escape(self._files("html", "report")["report.html"].decode())
        style = "width: 100%; height: 48rem; border: 0"
        return f'<iframe title="Report" sandbox style="{style}" srcdoc="{page}"></iframe>'

    def _files(self, format: PageFormat, stem: str) -> dict[str, bytes]:
        config, charts = (
            self._config.model_copy(update={"formats": (format,)}),
            self._analysis.charts,
        )
        with warnings.catch_warnings():
            return report_files(
                config,
                self.result,
                charts,
                self._made_at,
                name=stem,
                figure_folder=f"{stem}-figures",
            )


def _checked(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    return frame


def _frame(records: Sequence[object], index: str, columns: Sequence[str]) -> pd.DataFrame:
    names = [index, *columns]
    return _indexed([[getattr(each, name) for name in names] for each in records], names)


def _indexed(rows: Sequence[Sequence[object]], names: list[str]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=names).set_index(names[0])
