"""Which files a config reads. Light enough for a run that finds nothing changed."""

import glob
import os
import re
from pathlib import Path

from pipeline.config.environment import expand
from pipeline.config.schema import Config

# What lies among data files without being one: hidden, lock and half-fetched files, and notes.
NOT_DATA = re.compile(
    r"^[._~]|~$|\.(ya?ml|md|pdf|tmp|part|crdownload|bak)$|^(thumbs\.db|desktop\.ini|readme\.txt)$",
    re.IGNORECASE,
)


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def local_path(location: str, folder: Path) -> Path:
    """A path from a config, which may start at the home folder or have been typed on Windows."""
    path = folder / os.path.expanduser(location)  # noqa: PTH111 (pathlib raises on `~$book.xlsx`)
    return path if os.path.exists(path) else Path(str(path).replace("\\", "/"))  # noqa: PTH110


def stacked_files(location: str, folder: Path) -> list[Path] | None:
    """The files of a folder or a pattern, with 2 before 10. None if the location is neither."""
    path = local_path(location, folder)
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
        folder, location = path, "*"
    elif os.path.lexists(path) or "://" in location or not re.search(r"[*?\[]", location):
        return None
    pattern = os.path.expanduser(location).replace("\\", "/")  # noqa: PTH111
    found = (folder / name for name in glob.iglob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207
    files = [each for each in found if not NOT_DATA.search(each.name) and not each.is_dir()]
    return sorted(files, key=lambda each: re.sub(r"\d+", lambda n: n[0].zfill(20), str(each)))


def local_files(config: Config) -> list[Path] | None:
    """Every data file that the config reads, or None if it reads a URL or a database."""
    written = [source.path for source in config.dataset]
    if isinstance(config.predict, str):
        written.append(config.predict)
    locations = [expand(text, ("dataset",)) for text in written if text]
    if len(locations) < len(written) or any(map(is_url, locations)):
        return None
    return [
        path
        for location in locations
        for path in stacked_files(location, config.folder) or [local_path(location, config.folder)]
    ]
