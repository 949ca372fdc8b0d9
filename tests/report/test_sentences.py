"""The codes that the pipeline says, the sentences that it has for them, and a user's own."""

import ast
import re
from collections import Counter
from functools import cache

import pytest

from pipeline.errors import ConfigError
from pipeline.report.render import headline, report_title, summary_text
from pipeline.report.search_path import built_in_sentences
from pipeline.report.wording import built_in, wording
from tests.report.helpers import HOSTILE, ROOT, Reader, awkward, markdown_as_html, visible

FILE_NAME = re.compile(r".*\.(csv|json|npy|html|md|pdf|docx|j2|yaml|css|svg|png|typ|lock)")


def spelling(node):
    """A string or an f-string, with * for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        return "".join(spelling(piece) or "*" for piece in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


@cache
def said():
    """What `say` is given, and whatever else starts like a code, as it may be given later."""
    starts = "|".join({code.split(".")[0] for code in built_in()})
    found = set()
    for path in (ROOT / "pipeline").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        pieces = {each for node in nodes if isinstance(node, ast.JoinedStr) for each in node.values}
        for node in nodes:
            text = "" if node in pieces else spelling(node)
            if re.fullmatch(rf"({starts})\.[\w.*]+", text) and not FILE_NAME.fullmatch(text):
                found.add(text)
            called = ast.unparse(node.func) if isinstance(node, ast.Call) else None
            if called == "say":
                found.add(spelling(node.args[0]))
            elif called in ("columns", "doc.columns"):
                names = " ".join(map(spelling, [*node.args, *(k.value for k in node.keywords)]))
                found |= {f"column.{name}" for name in names.split()}
    for path in (ROOT / "templates").rglob("*.*"):
        calls = re.findall(r"""\bsay\(["']([\w.]+)["']( ~)?""", path.read_text("utf-8"))
        found |= {code + "*" * bool(more) for code, more in calls}
    return {code: re.compile(re.escape(code).replace(r"\*", r"\w+")) for code in found if code}


@pytest.mark.slow
def test_every_code_has_a_sentence():
    assert len(said()) > 200
    assert [code for code, like in said().items() if not any(map(like.fullmatch, built_in()))] == []


@pytest.mark.slow
def test_every_sentence_is_used():
    patterns = said().values()
    assert [code for code in built_in() if not any(p.fullmatch(code) for p in patterns)] == []


def test_no_code_has_two_sentences():
    text = "\n".join(path.read_text("utf-8") for path in built_in_sentences())
    counts = Counter(re.findall(r"^([\w.]+):", text, re.MULTILINE))
    assert set(counts) == set(built_in())
    assert [code for code, count in counts.items() if count > 1] == []


@pytest.mark.slow
def test_every_sentence_compiles():
    assert all(map(callable, map(wording().compile, built_in())))


def test_one_sentence_is_reworded_through_the_folder_alone(styled, tmp_path):
    files = styled({"sentences.yaml": "size.rise: a gain of {{ size }}"})
    report = awkward("plain")
    config = report.config.model_copy(update={"templates": str(tmp_path)})
    usual, own = headline(report.result), headline(report.result, config)
    assert own == usual.replace("a rise of", "a gain of") != usual
    assert visible(files["page.html"]) == report.text.replace("a rise of", "a gain of")
    assert own in files["page.md"].decode()
    assert own in summary_text(config, report.result, None)


def test_the_manuals_sentences(styled):
    manual = (ROOT / "docs" / "templates.md").read_text(encoding="utf-8")
    sentences = re.findall("```yaml\n(.*?)```", manual, re.DOTALL)[1]
    text = visible(styled({"sentences.yaml": sentences})["page.html"])
    for own in ("What goes with what", "Can we rely on these figures?", "300 rows of 300"):
        assert own in text


@pytest.mark.parametrize("sentence", [HOSTILE, f'{{{{ "{HOSTILE}" | safe }}}}'])
@pytest.mark.parametrize("code", ["section.effects", "column.step", "page.made", "page.contents"])
def test_a_users_sentence_is_text(styled, code, sentence):
    files = styled({"sentences.yaml": f"{code}: '{sentence}'"})
    assert HOSTILE in visible(markdown_as_html(files["page.md"]))
    for markup in (files["page.html"], markdown_as_html(files["page.md"])):
        assert not {"b", "em"} & {tag for tag, _ in Reader(markup).tags}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("section.efects: Links", "no sentence `section.efects`; did you mean `section.effects`"),
        ("page.rows: Rows {% if %}", "Expected an expression"),
        ("page.rows: Rows {{ used | nmber }}", "No filter named 'nmber'"),
        ("page.rows: Rows {{ usd }}", "'usd' is undefined"),
        ("page.made: On {{ mde }}", "'mde' is undefined"),
        ("page.rows: Rows {{ used.__class__ }}", "unsafe"),
        ("page.rows: {{ used }}", "in quotes"),
        ("page.rows: [a, b]", "in quotes"),
    ],
)
def test_a_mistake_names_the_file_and_line(styled, line, cause):
    with pytest.raises(ConfigError, match=rf"sentences\.yaml, line 2: .*{re.escape(cause)}"):
        styled({"sentences.yaml": f"section.data: Rows\n{line}\n"})


def test_a_report_has_a_title_though_its_sentences_are_broken(tmp_path):
    (tmp_path / "sentences.yaml").write_text("page.title: '{{ nothing }}'")
    config = awkward("plain").config.model_copy(update={"templates": str(tmp_path)})
    assert report_title(config, "North") == "y against x: North"
