"""Templates that follow the first release's manual, which `released/` keeps, still work."""

import re
from pathlib import Path

import pytest

from tests.report.helpers import awkward, grouped, markdown_as_html, overview, visible

RELEASED = Path(__file__).with_name("released")
MANUAL = (RELEASED / "templates.md.txt").read_text(encoding="utf-8")
OF_OVERVIEWS = ("differences", "groups")
BLOCKS = re.findall(r"`(\w+)`", MANUAL[MANUAL.index("| Block |") : MANUAL.index("## Values")])


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def block(name, content, parent="report.j2"):
    return f'{{% extends "{parent}" %}}{{% block {name} %}}{content}{{% endblock %}}'


def both(files):
    return visible(files["page.html"]), visible(markdown_as_html(files["page.md"]))


def test_its_examples(styled):
    files = styled({"report.j2": example("jinja"), "custom.css": example("css")})
    assert b"Verdana" in files["page.html"]
    for text in both(files):
        assert "Questions go to the planning team." in text
        assert re.search(r"R² is 0\.9\d\.", text)
        assert "Can the effects be trusted?" in text
        assert "Appendix" not in text


@pytest.mark.parametrize("name", [name for name in BLOCKS if name not in OF_OVERVIEWS])
def test_each_block_of_a_report(styled, name):
    page = styled({"report.j2": block(name, "{{ super() }}Zebra")})["page.html"]
    assert page.count(b"Zebra") == 1
    assert visible(page.replace(b"Zebra", b"")) == awkward("plain").text


@pytest.mark.slow
@pytest.mark.parametrize("name", OF_OVERVIEWS)
def test_each_block_of_an_overview(tmp_path, name):
    rows = "{% for g in groups %}{{ g.value }}:{{ g.result.data.rows_used }}:{{ g.problem }};"
    content = rows + "{{ g.link }} {% endfor %}"
    (tmp_path / "overview.j2").write_text(block(name, content, "overview.j2"))
    config, reports = grouped("anscombe")
    for text in both(overview(config.model_copy(update={"templates": str(tmp_path)}), reports)):
        assert "IV:11:None;IV/page.html" in text


def test_its_filters(styled):
    rows = re.findall(r"^\| `(.*) \\\| (.*)` \| `(.*)` \|$", MANUAL, re.MULTILINE)
    content = " ".join(f"{{{{ {value} | {filter} }}}}" for value, filter, _ in rows)
    assert len(rows) == 4
    for text in both(styled({"report.j2": block("data", content)})):
        assert " ".join(written for _, _, written in rows) in text


def test_its_values(styled):
    content = """
    {{ page.title }};{{ page.description }};{{ page.made }};{{ page.facts[0] }};{{ group }};
    {{ sections.data.id }};{{ sections.data.title }};{{ result.data.rows_used }};{{ format }};
    {{ version | length > 0 }};{{ embed("seal.png")[:22] }}
    {{ ui.section(sections.data) }}{{ ui.parts(sections.validation.parts) }}
    """
    template = block("body", re.sub("\n *", "\n", content))
    texts = both(styled({"report.j2": template, "seal.png": b"\x89PNG"}))
    for text, format in zip(texts, ("html", "md"), strict=True):
        assert (
            "y against x;;5 March 2024, 06:30 UTC;300 of 300 rows used;None; "
            f"data;The data;300;{format}; True;data:image/png;base64,"
        ) in text
        assert "Summary of the rows used" in text
        assert "Naive guess" in text


def test_copies_of_its_parts(styled):
    files = styled({path.name: path.read_bytes() for path in RELEASED.glob("*.j2")})
    assert both(files) == both(awkward("plain").files)
