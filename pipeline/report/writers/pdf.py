"""An A4 PDF, set by Typst. The page reaches templates/paper.typ as data, never as source."""

import json
from pathlib import Path

from pipeline.report.document import Text
from pipeline.report.paper import MARGIN, tables
from pipeline.report.paper.flow import Flat, flow, footer, writable
from pipeline.report.paper.typesetting import TypstFailure, images_folder, typeset
from pipeline.report.search_path import BUILT_IN
from pipeline.report.writers import Draft

LAYOUT = "print"


def write(draft: Draft) -> dict[str, bytes]:
    parts = flow(draft)
    with images_folder(draft) as folder:
        try:
            _set(draft, parts, folder, "a-2b")  # the standard for archives allows no missing letter
        except TypstFailure as error:
            if "could not be displayed" in str(error):
                parts.insert(0, Text(draft.templates.say("page.missing_letters"), "warning"))
            _set(draft, parts, folder)
        return {f"{draft.stem}.pdf": (folder / "page.pdf").read_bytes()}


def _set(draft: Draft, parts: list[Flat], folder: Path, *standards: str) -> None:
    logo, say = draft.templates.logo, draft.templates.say
    page = {
        "title": writable(draft.page.title),
        "language": say("page.language"),
        "logo": logo and {"file": logo.name, "description": say("page.logo")},
        "footer": footer(draft),
        "margin": MARGIN,
        "table_size": tables.SIZE,
        "parts": parts,
    }
    written = json.dumps(page, ensure_ascii=False, default=_fields)
    (folder / "page.json").write_text(written, encoding="utf-8", errors="replace")
    typeset(folder, (BUILT_IN / "paper.typ").read_text(encoding="utf-8"), "page.pdf", *standards)


def _fields(part: object) -> dict[str, object]:
    return {"kind": getattr(part, "kind", None), **vars(part)}
