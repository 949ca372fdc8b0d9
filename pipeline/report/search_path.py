"""Where templates are found. Light enough for a run that only asks whether anything changed."""

import os
from pathlib import Path

from pipeline.config.schema import Config
from pipeline.errors import ConfigError

IMAGE_TYPES = {
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
}
# A template can read only these, so it cannot print a config or data that shares its folder.
SUFFIXES = (".j2", ".css", *IMAGE_TYPES)
SENTENCES = "sentences.yaml"
PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the templates inside the package; a checkout has them beside it.
BUILT_IN = (PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent) / "templates"


def template_files(config: Config) -> list[Path]:
    """Every file that can shape this config's pages: the user's, then the built-in ones."""
    return [*user_files(config), *_files_in(BUILT_IN), *built_in_sentences()]


def built_in_sentences() -> list[Path]:
    return sorted((BUILT_IN / "sentences").glob("*.yaml"))


def user_files(config: Config) -> list[Path]:
    if config.templates is None:
        return []
    folder = config.folder / config.templates
    try:
        return _files_in(folder)
    except OSError as error:
        raise ConfigError(
            f"cannot read the templates folder {folder}: {error.strerror}; "
            "give its path from the config's folder",
            ("templates",),
        ) from error


def templates_of(config: Config) -> Path | None:
    return config.folder / config.templates if config.templates else None


def house_style(folder: Path | None) -> list[Path]:
    """The files in a folder of templates that also apply to the index, notices and mail."""
    names = (*(f"logo{suffix}" for suffix in IMAGE_TYPES), "style.css", "custom.css", SENTENCES)
    paths = [folder / name for name in names] if folder else []
    return [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 (it never raises)


def _files_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.iterdir()
        if (path.suffix.lower() in SUFFIXES or path.name == SENTENCES)
        and not path.name.startswith(".")
        and path.is_file()
    )
