import base64
import re

import pytest

from pipeline.errors import ConfigError
from pipeline.report.search_path import template_files
from tests.report.helpers import ROOT, Reader, awkward, markdown_as_html, visible

EXTENDS = '{% extends "report.j2" %}\n'
MANUAL = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")


def from_the_manual(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_manuals_example_changes_both_formats_and_the_contents(styled):
    files = styled({"report.j2": from_the_manual("jinja"), "custom.css": from_the_manual("css")})
    assert b"Verdana" in files["page.html"]
    for text in (visible(files["page.html"]), visible(markdown_as_html(files["page.md"]))):
        assert "Questions go to the planning team." in text
        assert re.search(r"R² is 0\.9\d\.", text)
        assert "Can the effects be trusted?" in text
        assert "Appendix" not in text


def test_the_manual_lists_every_block():
    sources = "".join(path.read_text("utf-8") for path in (ROOT / "templates").glob("*.j2"))
    blocks = set(re.findall(r"{% block (\w+)", sources))
    assert len(blocks) > 10
    assert [block for block in blocks if f"`{block}`" not in MANUAL] == []


def test_a_logo_needs_no_template(styled):
    tags = Reader(styled({"logo.png": b"\x89PNG"})["page.html"]).tags
    first = next(attributes for tag, attributes in tags if tag == "img")
    assert first["src"] == "data:image/png;base64," + base64.b64encode(b"\x89PNG").decode()


def test_a_layout_can_be_extended_for_one_format(styled):
    footer = '{% extends "layout.html.j2" %}{% block footer %}<p>Internal</p>{% endblock %}'
    files = styled({"layout.html.j2": footer})
    assert visible(files["page.html"]).endswith("Internal")
    assert b"Internal" not in files["page.md"]


def test_an_edited_template_is_read_again(styled):
    for word in ("Alpha", "Omega"):
        files = styled({"report.j2": EXTENDS + "{% block data %}" + word + "{% endblock %}"})
        assert word.encode() in files["page.html"]


def test_printed_values_are_escaped(styled):
    files = styled({"report.j2": EXTENDS + '{% block data %}{{ "<b>*a*" }}{% endblock %}'})
    assert "<b>*a*" in visible(files["page.html"])
    assert "<b>*a*" in visible(markdown_as_html(files["page.md"]))


@pytest.mark.parametrize(
    ("inside", "cause"),
    [
        ("{% if %}", "Expected an expression"),
        ("{{ resutl }}", "'resutl' is undefined"),
        ("{{ 1 | nmber }}", "No filter named 'nmber'"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ config.email }}", "'config' is undefined"),
        ("{{ result.__class__ }}", "unsafe"),
        ("{{ sections.answer.parts[-2].charts[0].layers[0].x.tofile }}", "unsafe"),
        ('{% include "sales.yaml" %}', "no template, stylesheet or image `sales.yaml`"),
        ('{% include "builtin/../pyproject.toml" %}', "no template"),
        ('{{ embed("seal.png") }}', "`seal.png`"),
    ],
)
def test_a_mistake_names_the_file_and_line(styled, inside, cause):
    template = EXTENDS + "{% block data %}\n" + inside + "\n{% endblock %}"
    with pytest.raises(ConfigError, match=rf"report\.j2, line 3: .*{re.escape(cause)}"):
        styled({"report.j2": template, "sales.yaml": "password: hunter2"})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"report.j2": EXTENDS + "{% block efects %}{% endblock %}"}, "line 2: .*mean `effects`"),
        ({"report.j2": "{% block data %}x{% endblock %}\n"}, "line 1: .*start the file with"),
        ({"report.j2": b"\n\xe9"}, "line 2: .*UTF-8"),
        ({"report.html": "<p>"}, "nothing in the templates folder .* did you mean"),
        ({"logo.png": bytes(600_000)}, "logo.png: .*over 500 kB"),
        ({"parts.html.j2": ""}, r"parts\.html\.j2: .*'section'"),
    ],
)
def test_a_folder_that_would_not_do_what_was_meant_is_refused(styled, files, message):
    with pytest.raises(ConfigError, match=message):
        styled(files)


def test_a_missing_folder_is_a_config_error(tmp_path):
    with pytest.raises(ConfigError, match="cannot read the templates folder"):
        awkward("plain").render(templates=str(tmp_path / "absent"))


def test_the_files_that_shape_a_page_are_listed(tmp_path):
    for name in ("logo.svg", "notes.txt"):
        (tmp_path / name).touch()
    config = awkward("plain").config.model_copy(update={"templates": str(tmp_path)})
    names = {path.name for path in template_files(config)}
    assert names >= {"logo.svg", "report.j2", "style.css"}
    assert "notes.txt" not in names
