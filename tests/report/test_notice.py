import subprocess
import sys
from dataclasses import replace
from datetime import timedelta

import pytest

from pipeline.report.render import index_page, with_failure
from pipeline.results.runs import Failure, IndexEntry
from tests.report.helpers import HOSTILE, NOW, ROOT, Reader, awkward, markdown_as_html, visible

FAILURE = Failure(NOW + timedelta(days=3), f"cannot read <!--/failure-->\n\n{HOSTILE}", NOW, "data")
ENTRY = IndexEntry("a", "Apples", "a/a.html", "A goes with B.", "sound", "caution", NOW, None)


def shown(page, suffix):
    return visible(page if suffix == ".html" else markdown_as_html(page))


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_the_notice_comes_first_and_says_when_why_and_how_old(suffix):
    page = awkward("plain").files[f"page{suffix}"]
    notice, _, rest = shown(with_failure(page, suffix, "T", FAILURE), suffix).partition(
        "y against x"
    )
    assert "out of date" in notice
    assert "8 March 2024, 06:30 UTC failed" in notice
    assert "5 March 2024, 06:30 UTC, 3 days earlier" in notice
    assert HOSTILE in notice
    assert "Can the effects be trusted?" in rest


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_a_notice_is_replaced_and_removed_without_a_trace(suffix):
    page, later = awkward("plain").files[f"page{suffix}"], replace(FAILURE, reason="disk full")
    noticed = with_failure(page, suffix, "T", FAILURE)
    assert with_failure(noticed, suffix, "T", later) == with_failure(page, suffix, "T", later)
    assert with_failure(noticed, suffix, "T", None) == page


@pytest.mark.parametrize("suffix", [".html", ".md"])
def test_a_report_that_never_succeeded_gets_a_bare_page(suffix):
    page = with_failure(None, suffix, "Sales", Failure(NOW, "no such file", None, "data"))
    assert "No report could be made" in shown(page, suffix)
    assert shown(page, suffix).endswith("no such file. Sales")


def test_a_users_own_layout_still_gets_the_notice():
    assert b"out of date" in with_failure(b"<p>Ours</p>", ".html", "T", FAILURE)


def test_the_index_puts_failures_first_and_drops_their_old_verdicts():
    failed = replace(ENTRY, name="z", title="Zebras", link="z/z.html", failure=FAILURE)
    page = index_page([ENTRY, failed], NOW + timedelta(days=9))
    zebras, apples = visible(page).split("Zebras")[1].split("Apples")
    assert "Last run failed" in zebras
    assert "sound" not in zebras
    assert "Effects: sound" in apples
    assert "5 March 2024, 06:30 UTC, 9 days before this list" in apples
    assert [at["href"] for tag, at in Reader(page).tags if tag == "a"] == ["z/z.html", "a/a.html"]


@pytest.mark.slow
def test_the_notice_and_the_index_import_nothing_heavy():
    script = """
import sys, datetime
from pipeline.results.runs import Failure
from pipeline.report.render import index_page, with_failure
now = datetime.datetime.now()
with_failure(index_page([], now), ".html", "T", Failure(now, "why", None, "data"))
print([name for name in ("numpy", "matplotlib", "pandas") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "[]\n"
