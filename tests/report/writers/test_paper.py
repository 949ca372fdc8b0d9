"""PDF and Word, read back by Poppler, python-docx and LibreOffice."""

import io
import re
import shutil
import subprocess
import sys
from functools import cache
from typing import get_args

import docx
import pandas as pd
import pytest
from PIL import Image

from pipeline.config.report_keys import PageFormat
from pipeline.errors import ConfigError
from pipeline.report.document import ColumnHead, TablePart, numbers
from pipeline.report.paper import TEXT_WIDTH
from pipeline.report.paper.tables import fitted
from pipeline.report.wording import wording
from tests.report.helpers import (
    HOSTILE,
    ROOT,
    Reader,
    awkward,
    eventful,
    example,
    from_frame,
    grouped,
    overview,
    pdf_pages,
    summary_pages,
)

pytestmark = pytest.mark.slow
FORMATS = ("html", "pdf", "docx")
SVG_LOGO = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">'
    '<rect width="90" height="30" fill="#00ff00"/></svg>'
)


def report(name):
    return example(name) if name in ("flu", "houses", "chevron") else awkward(name)


@cache
def files_of(name):
    if name == "overview":
        config, reports = grouped("anscombe")
        return overview(config.model_copy(update={"formats": FORMATS}), reports)
    return report(name).render(formats=FORMATS)


def word(files):
    return docx.Document(io.BytesIO(files["page.docx"]))


def texts(files):
    """Of the PDF and of the Word file."""
    in_word = " ".join(each.text for each in word(files).element.xpath("//w:p"))
    return " ".join(pdf_pages(files["page.pdf"])), " ".join(in_word.split())


def run_together(text):
    return "".join(text.split())


def through_libreoffice(documents, folder):
    """Each as a PDF. It is slow to start, so it takes them all at once."""
    if not shutil.which("soffice"):
        pytest.skip("needs soffice on the PATH")
    paths = [folder / f"{at}.docx" for at in range(len(documents))]
    for path, content in zip(paths, documents, strict=True):
        path.write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", *paths]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return [path.with_suffix(".pdf").read_bytes() for path in paths]


def test_each_format_has_a_writer():
    writers = {path.stem for path in (ROOT / "pipeline/report/writers").glob("[a-z]*.py")}
    assert writers == set(get_args(PageFormat))


@pytest.mark.parametrize("name", ["flu", "houses", "tiny", "overview"])
def test_paper_says_all_that_the_html_says(name):
    files = files_of(name)
    html = re.sub(rb"(?s)<nav.*?</nav>|<footer.*", b"", files["page.html"])
    unfolds = {wording().say(code) for code in ("section.answer", "checks.tests", "trust.more")}
    pieces = [run_together(piece) for piece in Reader(html).pieces if piece not in unfolds]
    footer = re.escape(pieces[0]) + r"·made5March2024,06:30UTCPage\d+of\d+"
    for text in texts(files):
        whole = re.sub(footer, "", run_together(text))
        assert [piece for piece in pieces if piece not in whole] == []


@pytest.mark.parametrize("name", ["flu", "overview"])
def test_every_figure_and_table_is_there(name):
    files = files_of(name)
    tags, document = Reader(files["page.html"]).tags, word(files)
    described = [attributes["alt"] for tag, attributes in tags if tag == "img"]
    assert document.element.xpath("//wp:docPr/@descr") == described
    tables = sum(tag == "table" for tag, _ in tags)
    assert len(document.element.xpath("//w:tbl[w:tr/w:trPr/w:tblHeader]")) == tables
    tagged = subprocess.run(
        ["pdfinfo", "-struct", "-"], input=files["page.pdf"], capture_output=True
    )
    kinds = re.findall(r"^ *(\w+)", tagged.stdout.decode(errors="replace"), re.MULTILINE)
    assert (kinds.count("Table"), kinds.count("Figure")) == (tables, len(described))


def test_pages_are_a4_and_numbered(tmp_path):
    files = files_of("flu")
    for pdf in (files["page.pdf"], *through_libreoffice([files["page.docx"]], tmp_path)):
        pages = pdf_pages(pdf)
        for number, page in enumerate(pages, 1):
            assert f"Page {number} of {len(pages)}" in page
        assert b"(A4)" in subprocess.run(["pdfinfo", "-"], input=pdf, capture_output=True).stdout


def test_the_summary_takes_two_pages_at_most_however_much_has_changed(tmp_path):
    names = ("flu", "houses", "chevron", "forty", "levels", "ten")
    made = [report(n).render(eventful(report(n).result), formats=("pdf", "docx")) for n in names]
    from_word = through_libreoffice([files["page.docx"] for files in made], tmp_path)
    for name, files, converted in zip(names, made, from_word, strict=True):
        assert {summary_pages(files["page.pdf"]), summary_pages(converted)} <= {1, 2}, name


@pytest.mark.parametrize(
    "label",
    [
        '#panic("x") @a <b> $x^$ // *c* _d_ `e` \\ ] -- &amp; <!--part 1--> {{ 1 }}',
        "Продажи Πωλήσεις Doanh số",
        "bell\x07and\x00null",
    ],
)
def test_a_label_stays_text(label):
    table = pd.DataFrame({"x": range(12), "y": [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]})
    made = from_frame(table, title=label, description=label, columns={"x": {"label": label}})
    shown = run_together(re.sub("[\x00\x07]", "", label))
    for text in texts(made.render(formats=FORMATS)):
        assert run_together(text).count(shown) > 5
        assert wording().say("page.missing_letters") not in text


def test_any_script_is_kept_in_word_and_a_pdf_owns_up_to_letters_that_no_font_has():
    title = "売上高 बिक्री مبيعات \U0010fffd"  # the last is for private use
    pdf, in_word = texts(awkward("exact").render(formats=FORMATS, title=title))
    assert title in in_word
    assert pdf.startswith(wording().say("page.missing_letters"))


def png_logo():
    Image.new("RGB", (900, 30), "#00ff00").save(content := io.BytesIO(), "png")
    return content.getvalue()


@pytest.mark.parametrize("logo", [{"logo.svg": SVG_LOGO}, {"logo.png": png_logo()}])
def test_a_users_logo_sentences_and_blocks_reach_paper(styled, logo):
    template = """{% extends "report.j2" %}{% block unusual %}{% endblock %}
    {% block effects %}{{ ui.paragraph("<b>Ask</b> us.") }}<p>R&amp;D</p>{% endblock %}"""
    own = {"report.j2": template, "sentences.yaml": f"section.data: '{HOSTILE[:-3]}'"}
    files = styled(own | logo, formats=FORMATS)
    for text in texts(files):
        assert "<b>Ask</b> us. R&D" in text
        assert HOSTILE[:-3] in text
        assert wording().say("evidence.effects") not in text
    first_page = subprocess.check_output(["pdftoppm", "-l", "1", "-"], input=files["page.pdf"])
    document = word(files)
    first_image = document.part.related_parts[document.element.xpath("//a:blip/@r:embed")[0]].blob
    for image in (first_page, first_image):
        colours = Image.open(io.BytesIO(image)).convert("RGB").getcolors(10**6)
        assert (0, 255, 0) in [colour for _, colour in colours]


@pytest.mark.parametrize("format", ["pdf", "docx"])
def test_a_broken_logo_is_named(styled, format):
    with pytest.raises(ConfigError, match=r"logo\.png: this image cannot be printed"):
        styled({"logo.png": b"\x89PNG"}, formats=(format,))


def test_a_table_too_wide_for_the_paper_goes_on_in_another():
    heads = [ColumnHead("Name"), *numbers(*(f"Column {at}" for at in range(20)))]
    row = ["first", *(f"{at},123,456.78" for at in range(20))]
    tables = list(fitted(TablePart("Wide", heads, [row]), "More"))
    assert [table.caption for table in tables[:2]] == ["Wide", "More"]
    assert all(sum(table.widths) <= TEXT_WIDTH + 1e-9 for table in tables)
    assert {table.rows[0][0] for table in tables} == {"first"}
    assert [cell for table in tables for cell in table.rows[0][1:]] == row[1:]


@pytest.mark.parametrize(("formats", "loaded"), [("html", []), ("pdf", []), ("docx", ["docx"])])
def test_a_format_loads_only_what_it_needs(tmp_path, formats, loaded):
    """Typst is never loaded here, since a process that has run it cannot be forked."""
    script = f"""
import sys
from pipeline.config.schema import Config
from pipeline.report.render import overview_files
from datetime import datetime
config = Config(dataset="a.csv", response="y", predictors=["x"], by="g", formats="{formats}")
assert overview_files(config, [], [], datetime.now())
print([name for name in ("docx", "typst") if name in sys.modules])
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert printed == f"{loaded}\n"
