"""Run Typst on a folder that holds a page's images and fonts, and nothing else."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.report.charts.canvas import on_paper
from pipeline.report.charts.lettering import FONTS
from pipeline.report.sandbox import mistake
from pipeline.report.writers import Draft

# In a process of its own: Typst starts threads, and then hangs in any fork of its process.
COMPILE = """
import sys, typst
_, output, *standards = sys.argv
try:
    typst.compile("main.typ", output, font_paths=["fonts"], ppi=200, pdf_standards=standards)
except typst.TypstError as error:
    sys.exit(error.diagnostic)
"""
# The machine's fonts supply other scripts. Matplotlib's other fonts would stand in their way.
OWN_FONTS = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")


class TypstFailure(RuntimeError):
    pass


@contextmanager
def images_folder(draft: Draft) -> Iterator[Path]:
    """Each figure under its name, in `figures`, and the logo under its own."""
    with TemporaryDirectory() as name:
        folder, logo = Path(name), draft.templates.logo
        (folder / "figures").mkdir()
        (folder / "fonts").mkdir()
        for font in OWN_FONTS:
            shutil.copyfile(FONTS / font, folder / "fonts" / font)
        for chart, svg in draft.figures.items():
            (folder / "figures" / f"{chart}.svg").write_bytes(on_paper(svg))
        if logo:
            (folder / logo.name).write_bytes(draft.templates.contents[logo.name])
        try:
            yield folder
        except TypstFailure:
            if logo:
                _try_alone(logo, folder)
            raise


def _try_alone(logo: Path, folder: Path) -> None:
    try:
        typeset(folder, f'#image("{logo.name}")', "alone.pdf")  # its name is one of LOGOS
    except TypstFailure as error:
        cause = str(error).partition("\n")[0].removeprefix("error: ")
        raise mistake(logo, None, f"this image cannot be printed: {cause}") from error


def typeset(folder: Path, source: str, output: str, *standards: str) -> None:
    """The source is ours alone, and imports no package, so Typst has no use for the network."""
    (folder / "main.typ").write_text(source, encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", COMPILE, output, *standards]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise TypstFailure(done.stderr.strip() or f"Typst ended with status {done.returncode}")
