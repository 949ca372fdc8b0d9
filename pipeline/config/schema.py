"""A whole config: the four groups of keys, and where its file is."""

from pathlib import Path

from pydantic import PrivateAttr

from pipeline.config.data_keys import DataKeys
from pipeline.config.delivery_keys import DeliveryKeys
from pipeline.config.model_keys import AnalysisKeys
from pipeline.config.report_keys import ReportKeys


class Config(DeliveryKeys, ReportKeys, AnalysisKeys, DataKeys):
    _path: Path = PrivateAttr(Path("report.yaml"))

    @property
    def name(self) -> str:
        return self._path.stem

    @property
    def folder(self) -> Path:
        """What the config's paths are relative to."""
        return self._path.parent

    def at(self, path: Path) -> "Config":
        """The same keys, as read from the file at `path`."""
        located = self.model_copy()
        located._path = path
        return located
