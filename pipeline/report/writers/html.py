"""One file, which holds its figures."""

from pipeline.report.templating import data_address
from pipeline.report.writers import Draft

LAYOUT = "html"


def write(draft: Draft) -> dict[str, bytes]:
    images = {name: data_address(svg, "image/svg+xml") for name, svg in draft.figures.items()}
    return {f"{draft.stem}.html": draft.filled(images)}
