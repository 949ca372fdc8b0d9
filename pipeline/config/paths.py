"""Which files a config reads. Light enough for a run that finds nothing changed."""

import os
from pathlib import Path

from pipeline.config.environment import expand
from pipeline.config.schema import Config


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def local_path(location: str, folder: Path) -> Path:
    """A path from a config, which may start at the home folder or have been typed on Windows."""
    path = folder / os.path.expanduser(location)  # noqa: PTH111 (pathlib raises on `~$book.xlsx`)
    return path if os.path.exists(path) else Path(str(path).replace("\\", "/"))  # noqa: PTH110


def local_files(config: Config) -> list[Path] | None:
    """Every data file that the config reads, or None if it reads a URL or a database."""
    written = [source.path for source in config.dataset]
    if isinstance(config.predict, str):
        written.append(config.predict)
    locations = [expand(text, ("dataset",)) for text in written if text]
    if len(locations) < len(written) or any(map(is_url, locations)):
        return None
    return [local_path(location, config.folder) for location in locations]
