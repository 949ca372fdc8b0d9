"""Make a report's files part of the folder: link its pages, and copy them into its history."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from pipeline.config.schema import Config
from pipeline.publish.files import Contents
from pipeline.publish.folder import PAGES, RESULTS
from pipeline.publish.history import Entry, Past
from pipeline.publish.records import record_bytes
from pipeline.report.notice import Links, as_archived, with_links
from pipeline.report.search_path import templates_of

VERSIONS_LINKED = 12


def earlier_versions(past: Past, entry: Entry) -> Links:
    """Newest first. An anonymous page leads to none that may name rows."""
    stored = list(zip(past.entries, past.pages, strict=True))
    earlier = stored[:-1] if past.ends_with(entry.content) else stored
    links = [(e.made_at, page) for e, page in earlier if page and e.anonymous >= entry.anonymous]
    return links[::-1][:VERSIONS_LINKED]


def linked(
    outputs: Mapping[str, Contents], config: Config, in_group: bool, earlier: Links
) -> dict[str, Contents]:
    files = dict(outputs)
    for name, page in outputs.items():
        if (suffix := PurePosixPath(name).suffix) in PAGES.values() and isinstance(page, bytes):
            overview = f"../{config.name}{suffix}" if in_group else None
            files[name] = with_links(page, suffix, overview, earlier, templates_of(config))
    return files


def archived(
    outputs: Mapping[str, Contents], config: Config, past: Past, entry: Entry
) -> dict[str, Contents]:
    """The next entry, with the run's results and its page in one format."""
    files = {"entry.json": record_bytes(entry), RESULTS: outputs[RESULTS]}
    suffixes = {PurePosixPath(name).suffix for name in outputs}
    kept = next((each for each in (".html", ".md", ".pdf", ".docx") if each in suffixes), None)
    for name, content in outputs.items():
        path = PurePosixPath(name)
        if (kept, path.suffix) == (".md", ".svg"):
            files[name] = content
        elif path.suffix == kept and kept in PAGES.values() and isinstance(content, bytes):
            files[name] = as_archived(content, name, entry.made_at, templates_of(config))
        elif path.suffix == kept:  # no notice can be put into it
            files[f"{path.stem}.archived{kept}"] = content
    return {f"{past.next_folder(entry.made_at)}/{name}": each for name, each in files.items()}
