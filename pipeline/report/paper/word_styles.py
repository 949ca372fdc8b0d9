"""An empty A4 Word document with our styles. What python-docx cannot set is written as XML."""

from typing import Any

import docx
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from pipeline.report.paper import MARGIN, TEXT_WIDTH

INK, MUTED, RULE, WASH = "1D2329", "555F6A", "D9DDE1", "F4F5F7"
TONES = {"good": "17663A", "care": "805200", "bad": "A1241B", "quiet": MUTED}
# Font, size, bold, colour, and the space before and after.
STYLES = {
    "Normal": ("Arial", 9, False, INK, 0, 4),
    "Title": ("Georgia", 13, True, INK, 0, 4),
    "Headline": ("Georgia", 16, True, INK, 8, 5),
    "Heading 1": ("Georgia", 13, True, INK, 10, 4),
    "Heading 2": ("Arial", 10.5, True, INK, 12, 4),
    "Heading 3": ("Arial", 9, True, MUTED, 8, 3),
    "Lead": ("Arial", 10, False, INK, 0, 6),
    "Note": ("Arial", 8, False, MUTED, 3, 4),
    "Aside": ("Arial", 9, False, INK, 3, 6),
    "Caption": ("Arial", 9, True, INK, 6, 2),
    "Code": ("Courier New", 8, False, INK, 3, 6),
    "Cell": ("Arial", 8, False, INK, 2, 2),
    "Number": ("Arial", 8, False, INK, 2, 2),
    "Footer": ("Arial", 7, False, MUTED, 0, 0),
}


def element(name: str, *children: Any, **attributes: object) -> Any:
    made = OxmlElement(f"w:{name}", {qn(f"w:{key}"): str(v) for key, v in attributes.items()})
    made.extend(children)
    return made


def empty_document() -> WordDocument:
    document = docx.Document()
    page, styles = document.sections[0], document.styles
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Pt(MARGIN)
    page.footer_distance = Pt(MARGIN / 2)
    for name, (family, size, bold, colour, before, after) in STYLES.items():
        style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:tabs"):
            inherited.getparent().remove(inherited)
        if name in ("Aside", "Code"):
            style.element.get_or_add_pPr().append(element("shd", val="clear", fill=WASH))
        font, layout = style.font, style.paragraph_format
        font.name, font.size, font.bold = family, Pt(size), bold
        font.color.rgb = RGBColor.from_string(colour)
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.05
    styles["Caption"].paragraph_format.keep_with_next = True
    styles["Number"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    styles["Footer"].paragraph_format.tab_stops.add_tab_stop(Pt(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    rules = (element(side, val="single", sz=4, color=RULE) for side in ("bottom", "insideH"))
    margins = (element(side, w=80, type="dxa") for side in ("left", "right"))
    ruled = element("tblPr", element("tblBorders", *rules), element("tblCellMar", *margins))
    styles.add_style("Ruled", WD_STYLE_TYPE.TABLE).element.append(ruled)
    return document
