"""An A4 Word file, set in named styles, so that it can be edited."""

import io
import json
import re
from datetime import UTC, datetime
from typing import Any

from docx.image.image import Image
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph

from pipeline.report import document as doc
from pipeline.report.document import Badge, plain
from pipeline.report.paper import TEXT_WIDTH
from pipeline.report.paper.flow import Flat, Picture, PictureRow, Title, flow, footer, writable
from pipeline.report.paper.tables import FittedTable
from pipeline.report.paper.typesetting import images_folder, typeset
from pipeline.report.paper.word_styles import TONES, element, empty_document
from pipeline.report.writers import Draft

LAYOUT = "print"
TEXT_STYLES = {"headline": "Headline", "lead": "Lead", "note": "Note", "warning": "Aside"}
FIELDS = {"<page>": "PAGE", "<pages>": "NUMPAGES"}
FIGURE_BOX, LOGO_BOX = (235, 560), (250, 30)
# Word needs pixels. Typst draws them, since it finds a font for any script that the machine has.
ONE_TO_A_PAGE = """
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(font: "DejaVu Sans")
#json("images.json").map(file => image(file, width: 250pt)).join(pagebreak())
"""


def write(draft: Draft) -> dict[str, bytes]:
    word = WordFile(draft)
    parts = list(flow(draft))
    for before, part, after in zip([None, *parts], parts, [*parts[1:], None], strict=False):
        # A heading and its opening words never end a page.
        word.add(part, opens=isinstance(before, Title) and not isinstance(after, Title))
    word.document.save(written := io.BytesIO())
    return {f"{draft.stem}.docx": written.getvalue()}


def _as_pixels(draft: Draft) -> dict[str, bytes]:
    """Each figure and the logo as a PNG image, by the name of its own file."""
    logo = draft.templates.logo
    files = [f"figures/{name}.svg" for name in draft.figures] + ([logo.name] if logo else [])
    with images_folder(draft) as folder:
        (folder / "images.json").write_text(json.dumps(files))
        typeset(folder, ONE_TO_A_PAGE, "{p}.png")
        return {file: (folder / f"{at}.png").read_bytes() for at, file in enumerate(files, 1)}


class WordFile:
    def __init__(self, draft: Draft) -> None:
        self.document, self.images = empty_document(), _as_pixels(draft)
        self.style_ids = {style.name: style.style_id for style in self.document.styles}
        about = self.document.core_properties
        about.title = writable(str(draft.page.title))[:255]
        about.author = about.comments = ""
        about.created = about.modified = datetime.now(UTC)
        self.footer(*footer(draft))
        if logo := draft.templates.logo:
            self.image(self.paragraph(), logo.name, LOGO_BOX, draft.templates.say("page.logo"))

    def add(self, part: Flat, opens: bool) -> None:
        match part:
            case Title():
                style = f"Heading {part.level}" if part.level else "Title"
                heading = self.paragraph(style, part.text, *part.badges)
                heading.paragraph_format.page_break_before = part.new_page or None
            case doc.Text():
                style = TEXT_STYLES.get(part.style, "Normal")
                line = self.paragraph(style, part.text, label=part.label)
                line.paragraph_format.keep_with_next = opens or None
            case doc.Bullets():
                for item in part.items:
                    self.paragraph("List Bullet", item)
            case doc.Code():
                self.paragraph("Code", part.text)
            case doc.Trust():
                reasons = " ".join(map(plain, (*part.reasons, *part.lesser_reasons)))
                self.paragraph("Aside", part.badge, f"\n{reasons}", label=part.question)
            case FittedTable():
                self.table(part)
            case PictureRow():
                self.pictures(*part.pictures)

    def paragraph(
        self, style: str = "Normal", *pieces: doc.Cell, label: doc.Cell = ""
    ) -> Paragraph:
        return self.fill(self.document.add_paragraph(), style, *pieces, label=label)

    def fill(
        self, line: Paragraph, style: str, *pieces: doc.Cell, label: doc.Cell = ""
    ) -> Paragraph:
        line._p.style = self.style_ids[style]  # finding it by name would take most of the time
        if label:
            line.add_run(plain(label)).bold = True
        for at, piece in enumerate(pieces, bool(label)):
            run = line.add_run(f" {plain(piece)}" if at else plain(piece))
            if isinstance(piece, Badge):
                run.bold, run.font.color.rgb = True, RGBColor.from_string(TONES[piece.tone])
        return line

    def row(self, table: Any) -> list[Paragraph]:
        row = table.add_row()
        row._tr.get_or_add_trPr().append(element("cantSplit"))
        return [cell.paragraphs[0] for cell in row.cells]

    def grid(self, widths: list[float], style: str | None = None) -> Any:
        table = self.document.add_table(0, len(widths), style)
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Pt(width)
        return table

    def table(self, part: FittedTable) -> None:
        self.paragraph("Caption", part.caption)
        table = self.grid(list(part.widths), "Ruled")
        styles = ["Number" if right else "Cell" for right in part.to_the_right]
        for line, style, title in zip(self.row(table), styles, part.titles, strict=True):
            self.fill(line, style, label=title).paragraph_format.keep_with_next = True
        table.rows[0]._tr.trPr.append(element("tblHeader"))  # repeated on each page
        for cells in part.rows:
            for line, style, cell in zip(self.row(table), styles, cells, strict=True):
                self.fill(line, style, cell)

    def pictures(self, *pictures: Picture) -> None:
        """Side by side; one alone has its caption beside it."""
        table = self.grid([TEXT_WIDTH / 2] * 2)
        self.row(table)
        cells = table.rows[0].cells
        for cell, picture in zip(cells, pictures, strict=False):
            self.fill(cell.paragraphs[0], "Caption", picture.title)
            file = f"figures/{picture.name}.svg"
            self.image(cell.add_paragraph(), file, FIGURE_BOX, picture.description)
            self.fill((cell if pictures[1:] else cells[1]).add_paragraph(), "Note", picture.caption)

    def image(self, line: Paragraph, file: str, box: tuple[int, int], description: str) -> None:
        size = Image.from_blob(self.images[file])
        width = min(box[0], box[1] * size.px_width / size.px_height)
        placed = line.add_run().add_picture(io.BytesIO(self.images[file]), Pt(width))
        placed._inline.docPr.set("descr", description)

    def footer(self, about: str, number: str) -> None:
        line = self.document.sections[0].footer.paragraphs[0]
        line.add_run(f"{about}\t")
        for piece in re.split("(<pages?>)", number):
            if piece in FIELDS:
                line._p.append(element("fldSimple", line.add_run("1")._r, instr=FIELDS[piece]))
            else:
                line.add_run(piece)
