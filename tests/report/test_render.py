"""What holds for every page, whatever it says."""

import re
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from xml.etree import ElementTree

import pytest

from pipeline.config.schema import Config
from pipeline.report.render import report_files, warm_up
from tests.report.helpers import (
    EXAMPLES,
    HOSTILE,
    NOW,
    PAGES,
    Reader,
    awkward,
    example,
    files_of,
    markdown_as_html,
    visible,
)

MACHINE_WRITTEN = re.compile(
    r"\b(nan|NaN|None(?! of )|inf|NaT)\b|\b\d(\.\d+)?e[+-]\d|np\.float|\.\.(?!\.)| [,.](?!\d)"
)


def figure_texts(files):
    svgs = (ElementTree.fromstring(files[name]) for name in files if name.endswith(".svg"))
    return [text.text for svg in svgs for text in svg.findall(".//{*}text")]


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES)
def test_nothing_is_machine_written_or_empty(name):
    files = files_of(name)
    pieces = [*Reader(files["page.html"]).pieces, *figure_texts(files)]
    assert [piece for piece in pieces if MACHINE_WRITTEN.search(piece)] == []
    empty = rb"</h2>\s*</section>|</summary>\s*</details>|</h3>\s*<h|<p[^>]*>\s*</p>|<li></li>"
    assert not re.search(empty, files["page.html"])
    assert len(files["page.html"]) < (1e6 if name in EXAMPLES else 3e6)


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES)
def test_the_markdown_says_the_same_and_its_figures_exist(name):
    files = files_of(name)
    page, markdown = Reader(files["page.html"]), Reader(markdown_as_html(files["page.md"]))
    said = " ".join(markdown.pieces)
    assert [piece for piece in page.pieces[:-1] if piece not in said] == []  # but for the footer
    images = [attributes["src"] for tag, attributes in markdown.tags if tag == "img"]
    assert sorted(images) == sorted(name for name in files if name.startswith("figures/"))
    assert len(images) == sum(tag == "img" for tag, _ in page.tags)


@pytest.mark.slow
@pytest.mark.parametrize("name", PAGES)
def test_links_within_the_page_lead_somewhere(name):
    tags = [attributes for _, attributes in Reader(files_of(name)["page.html"]).tags]
    ids = [each["id"] for each in tags if "id" in each]
    targets = {each["href"][1:] for each in tags if each.get("href", "").startswith("#")}
    assert len(ids) == len(set(ids))
    assert targets
    assert targets <= set(ids)


@pytest.mark.slow
def test_users_text_shows_literally_everywhere():
    files = files_of("hostile")
    for markup in (files["page.html"], markdown_as_html(files["page.md"])):
        for typed in (f"1. {HOSTILE}", f"X {HOSTILE}", "$a|<i>$", "**b**", "<u>9|$</u>"):
            assert typed in visible(markup)
        assert Reader(markup).pieces[0] == HOSTILE
        assert not {"b", "u", "em"} & {tag for tag, _ in Reader(markup).tags}
    drawn = figure_texts(files)
    assert f"X {HOSTILE}" in drawn
    assert "<u>9|$</u>" in drawn
    assert any("$a|<i>$" in text for text in drawn)


def test_the_appendix_shows_model_keys_and_no_secret():
    report = awkward("plain")
    config = Config(
        dataset=[
            {"path": "https://example.org/a.csv?key=SECRET1"},
            {"database": "postgresql://u:SECRET2@db/x", "query": "select SECRET3"},
        ],
        response="y",
        predictors=["x"],
        where=["x > 0"],
        predict="https://example.org/SECRET4",
        email={
            "to": "SECRET5@example.org",
            "from": "a@b",
            "server": "s",
            "user": "u",
            "password": "SECRET6",
        },
    )
    files = report_files(config, report.result, report.charts, NOW)
    assert "where: - x > 0" in visible(files["report.html"])
    assert not any(b"SECRET" in content for content in files.values())


@pytest.mark.parametrize(
    ("formats", "suffixes"), [((), set()), (("html",), {"html"}), (("markdown",), {"md", "svg"})]
)
def test_only_the_formats_asked_for_are_made(formats, suffixes):
    assert {name.split(".")[-1] for name in awkward("exact").render(formats=formats)} == suffixes


@pytest.mark.slow
def test_another_process_draws_the_same_bytes():
    flu = example("flu")
    with ProcessPoolExecutor(1, get_context("spawn"), warm_up, (flu.config,)) as pool:
        files = pool.submit(report_files, flu.config, flu.result, flu.charts, NOW, name="page")
    assert files.result() == flu.files
