"""The output folder as a site: the index, and the links between pages."""

import math
import re
import shutil

import pytest

from tests.helpers import csv_text, grouped_text, line_rows, local_links

pytestmark = pytest.mark.slow
LOGO = '<svg xmlns="http://www.w3.org/2000/svg"/>'


def targets(page):
    return {(page.parent / link).resolve() for link in local_links(page.read_text("utf-8"))}


@pytest.mark.parametrize(("format", "suffix"), [("html", ".html"), ("markdown", ".md")])
def test_pages_lead_up_and_back_and_no_link_is_dead(project, format, suffix):
    for slope in (2, 3):
        data = grouped_text({"a (x)": 1, "b c": slope})
        config = project.config("all #1", data, by="g", formats=[format])
        project.run(config)
    home = project.out / "all #1"
    page, (first, last) = home / "b c" / f"b c{suffix}", project.entries("all #1/b c")
    assert {project.out / "index.html", home / f"all #1{suffix}", first / page.name} <= targets(
        page
    )
    assert "archived copy" not in page.read_text("utf-8")
    for entry in (first, last):
        assert "archived copy" in (entry / page.name).read_text("utf-8")
        assert page in targets(entry / page.name)
    for _ in range(2):
        for each in (*project.out.rglob(f"*{suffix}"), project.out / "index.html"):
            assert all(target.exists() for target in targets(each)), each
        shutil.rmtree(first, ignore_errors=True)
        project.run(config)


def test_an_overview_says_what_changed_in_its_groups(project):
    keys = {"by": "g", "formats": ["html"]}
    project.run(project.config(data=grouped_text({"a": 1, "b": 2, "c": 3}), **keys))
    assert "Since the last run" not in project.text("sales/sales.html")
    config = project.config(data=grouped_text({"a": 1, "b": 4, "d": 3}), **keys)
    project.run(config)
    [move] = re.findall(r"The link with x \([^)]*\) moved.*?noise", project.text("sales/b/b.html"))
    for _ in range(2):
        page = project.text("sales/sales.html")
        assert all(s in page for s in ("New: d.", "reported: c.", "1 group is unchanged", move))
        project.run(config, "--force")


def test_a_move_is_given_in_the_figures_of_the_two_pages(project):
    for rate in (0.05, 0.08):
        rows = [(x / 8, math.exp(rate * x / 8 + math.sin(x * x) / 500)) for x in range(60)]
        project.run(project.config(data=csv_text("x,y", rows), response="log(y)", formats=["html"]))
    [figures] = re.findall(r"moved from \+(\S+)% to \+(\S+)%", project.text("sales/sales.html"))
    step = project.json("sales/results.json")["recommended"]["effects"][0]["step"]
    truth = [100 * math.expm1(rate * step) for rate in (0.05, 0.08)]
    assert list(map(float, figures)) == pytest.approx(truth, rel=0.02)


@pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
@pytest.mark.parametrize("by", [{}, {"by": "g"}])
def test_an_effect_has_one_figure_wherever_it_is_told(project, serve, by):
    """In per cent, since the mean slope in y's own units would be another number."""
    box, email = serve()
    keys = {"response": "log(y)", "formats": ["html"], "email": email, **by}
    for rate in (0.05, 0.08):
        rates = {"a": rate, "b": -0.03} if by else {"a": rate}
        rows = [
            (name, x / 8, 900 * math.exp(own * x / 8 + math.sin(x * x) / 50))
            for name, own in rates.items()
            for x in range(60)
        ]
        assert project.run(project.config(data=csv_text("g,x,y", rows), **keys)).code == 0
    page = project.text("sales/a/a.html" if by else "sales/sales.html")
    size, low, high = re.search(r"x \+1 \+(\S+) \+(\S+) to \+(\S+) < 0.001", page).groups()
    assert float(size.rstrip("%")) == pytest.approx(100 * math.expm1(0.08), abs=0.3)
    in_words = f"a rise of {size} in y (likely {low} to {high})"
    assert in_words in page
    first = project.text("sales/sales.html")
    for text in (first, project.text("index.html"), " ".join(box.last_text().split())):
        assert (f"+{size} (+{low} to +{high}) for a" if by else in_words) in text
    for text in (page, first, *([] if by else [box.last_text()])):
        assert re.search(r"moved from \+\S+ to \+([\d.]+%)", text)[1] == size


def test_the_index_shows_an_alarm_for_as_long_as_it_stands(project):
    curve = csv_text("x,y", [(x, x * x + y / 10) for x, y in line_rows()])
    project.run(project.config(data=curve, fail_on=["linearity"]))
    assert "1 with an alarm" in project.text("index.html")
    assert project.json("sales/status.json")["content"]["headline"] in project.text("index.html")
    project.run(project.config(fail_on=["linearity"], accept=["linearity"]))
    assert "larm" not in project.text("index.html")

    def run(slope):
        project.run(project.config("b", csv_text("x,y", line_rows(slope=slope)), fail_on="changed"))
        return "The link with x moved" in project.text("index.html")

    assert [run(slope) for slope in (2, 3, 3, 3.001)] == [False, True, True, False]


@pytest.mark.parametrize("broken", ["report.j2", "layout.html.j2", "sentences.yaml", "style.css"])
def test_the_index_and_notices_wear_the_house_style_as_far_as_it_works(project, broken):
    project.write("style/logo.svg", LOGO)
    project.write("style/custom.css", ":root { --accent: #6a1b9a; }")
    (project.folder / "style" / broken).write_bytes(b"{% if \xff")
    assert project.run(project.config(templates="style", formats=["html"])).code == 2
    for name in ("index.html", "sales/sales.html"):
        page = (project.out / name).read_text("utf-8")
        assert "No report could be made" in page
        assert ('class="logo"' in page, "#6a1b9a" in page) == (broken != "style.css",) * 2


def test_the_index_takes_a_style_only_if_its_reports_agree(project):
    project.write("one/sentences.yaml", "index.title: Our reports")
    project.write("two/logo.svg", LOGO)
    project.run(project.config("a", templates="one"), project.config("plain"))
    assert "Our reports" in project.text("index.html")
    project.run(project.config("b", templates="two"))
    index = (project.out / "index.html").read_text("utf-8")
    assert "Our reports" not in index and 'class="logo"' not in index
