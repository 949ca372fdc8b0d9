"""GitHub's Markdown, with its figures in a folder beside it."""

from urllib.parse import quote

from markupsafe import Markup

from pipeline.report.writers import Draft

LAYOUT = "md"


def write(draft: Draft) -> dict[str, bytes]:
    images = {name: Markup(quote(f"{draft.figure_folder}/{name}.svg")) for name in draft.figures}
    files = {f"{draft.figure_folder}/{name}.svg": svg for name, svg in draft.figures.items()}
    return files | {f"{draft.stem}.md": draft.filled(images)}
