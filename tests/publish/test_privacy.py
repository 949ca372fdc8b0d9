"""Marked text is planted, and must not be found in what readers receive."""

import base64
import os
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest

from pipeline.runner import task
from tests.helpers import csv_text, line_rows

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
TOKEN = "MARKED0a1b2c3d4e5f60718293a4b5c6d7e8f9"
STRAY = 987654  # one person's pay


def everything_in(project, box=None):
    """Every file, hidden ones and embedded figures too, and every mail but the operator's."""
    paths = [path for path in project.out.rglob("*") if path.is_file()]
    parts = [str(p.relative_to(project.out)).encode() + p.read_bytes() for p in paths]
    parts = [part for part in parts if not part.startswith(b".pipeline-reserve")]
    for message, recipients in zip(box.messages, box.recipients, strict=True) if box else ():
        if recipients != ["ops@example.org"]:
            parts += [str(message.items()).encode()]
            parts += [each.get_payload(decode=True) or b"" for each in message.walk()]
    whole = b"\n".join(parts)
    images = map(base64.b64decode, re.findall(rb"base64,([\w+/=]+)", whole))
    return b"\n".join([whole, *images]).decode(errors="replace")


def clients(*more):
    rows = [("acme", x, y, "MARKED cell") for x, y in line_rows()]
    return csv_text("client,x,y,MARKED column", [*rows, ("MARKED client", 1, 2, ""), *more])


def raising(error):
    def analyse(*_):
        raise error

    return analyse


@pytest.mark.slow
def test_no_kind_of_failure_tells_readers_its_details(project, serve, monkeypatch):
    box, email = serve()
    monkeypatch.setenv("SHARE", "MARKED-share")
    project.write("sales MARKED.csv", "x,y\n")
    project.write("style/report.j2", "{{ MARKED_value }}")
    usual = {"where": ["client == acme"], "formats": ["html", "markdown"]}
    usual["email"] = email | {"operator": "ops@example.org"}
    assert project.run(project.config(data=clients(), **usual)).code == 0
    flat = [("other", x, 7, "") for x in range(30)]
    failures = [
        ("data", {"data": clients(("acme", 41, "MARKED value", ""))}, None),
        ("data", {"data": clients(("acme", 41, 92, "", "MARKED extra", "cells"))}, None),
        ("data", {"dataset": "sales MARKE.csv"}, None),
        ("data", {"dataset": "${SHARE}/a.csv"}, None),
        ("config", {"where": ["client == MARKED clint"]}, None),
        ("data", {"data": clients(*flat), "where": ["client == other"]}, None),
        ("config", {"predictors": ["MARKED colum"]}, None),
        ("config", {"templates": "style"}, None),
        ("config", {"MARKED key": 1}, None),
        ("too_few_rows", {"where": ["x == 2"]}, None),
        ("min_rows", {"expect": {"min_rows": 99}}, None),
        (
            "max_missing",
            {"data": clients(("acme", 41, "", "")), "expect": {"max_missing": 0}},
            None,
        ),
        ("max_loss", {"data": "\n".join(clients().splitlines()[:9]) + "\n"}, None),
        ("max_age", {"expect": {"max_age": "1 day"}}, None),
        ("memory", {}, MemoryError("MARKED")),
        ("storage", {}, PermissionError(13, "Permission denied", "MARKED file")),
        ("fault", {}, KeyError("MARKED level")),
        ("stopped", {}, KeyboardInterrupt("MARKED")),
    ]
    said = ""
    for kind, keys, error in failures:
        # Its title names the predictors, so the one that is marked must not reach it.
        own = {"title": "Sales"} if "predictors" in keys else {}
        config = project.config(**{"data": clients(), **usual, **keys, **own})
        os.utime(project.folder / "sales.csv", (0, 0))
        with monkeypatch.context() as patch:
            if error:
                patch.setattr(task, "analyse", raising(error))
            said += project.run(config).err
        assert project.json("sales/status.json")["failure"]["code"] == kind, keys
        assert "MARKE" not in everything_in(project, box), keys
    for planted in ("value", "client", "column", "level", "file"):
        assert f"MARKED {planted}" in said
    assert "sales MARKED.csv" in said and "MARKED-share" not in said
    assert any("MARKED value" in message.get_body().get_content() for message in box.messages)


def test_a_group_s_failure_is_not_detailed_on_the_overview(project):
    rows = [(g, x, y, 1) for g in "ab" for x, y in line_rows()]
    config = project.config(
        data=csv_text("g,x,y,w", [*rows, ("b", 5, 20, -4321)]), by="g", weights="w"
    )
    done = project.run(config)
    assert (done.code, "g `b`" in done.err) == (1, True)
    problems = [each["problem"] for each in project.json("sales/results.json")["groups"]]
    assert problems == [None, "the data could not be read, or could not be used"]


@pytest.mark.slow
def test_a_source_that_echoes_its_token(project, serve, monkeypatch):
    class Echo(BaseHTTPRequestHandler):
        def do_GET(self):
            token = self.path.partition("=")[2]
            rows = [(f"{x} {token}", x, y + 90 * (x == 7)) for x, y in line_rows()]
            self.send_response(200)
            self.end_headers()
            title = f"Export for {token}\n\n"
            self.wfile.write((title + csv_text("name,x,y", rows)).encode())

    box, email = serve()
    monkeypatch.setenv("FEED", TOKEN)
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.csv?feed=${{FEED}}"
        done = project.run(project.config(dataset=url, id="name", formats=["html"], email=email))
        server.shutdown()
    assert done.code == 0
    assert "7 ${FEED}" in project.text("sales/sales.html")
    assert TOKEN[:6] not in everything_in(project, box)


def test_an_ordinary_value_from_the_environment_stays_in_the_data(project, monkeypatch):
    monkeypatch.setenv("STATE", "California")
    rows = [(("California", "Ohio")[x % 2], x, y) for x, y in line_rows()]
    project.write("California.csv", csv_text("state,x,y", rows))
    project.run(project.config(dataset="${STATE}.csv", predictors=["x", "state"]))
    assert "California" in project.json("sales/results.json")["data"]["predictors"][1]["levels"]


def payroll(revised=0):
    rows = [(f"MARKED{x}", x, STRAY if x == 7 else round(1000 * y)) for x, y in line_rows(60)]
    return csv_text(
        "name,x,y", [*rows, ("MARKED0", 30, 70000 + revised), ("MARKED new", 12.625, "")]
    )


@pytest.mark.slow
def test_a_mail_s_body_names_no_row_though_the_page_does(project, serve):
    box, email = serve()
    keys = {"id": "name", "formats": ["html"], "email": email, "fail_on": ["caution", "outliers"]}
    for revised in (0, 100):
        project.run(project.config(data=payroll(revised), **keys))
    assert "1 row was revised (MARKED0)" in project.text("sales/sales.html")
    assert "1 row was revised." in box.last_text()
    assert not any("MARKED" in each.get_body().get_content() for each in box.messages)


@pytest.mark.slow
def test_anonymous_keeps_rows_out_of_everything(project, serve):
    box, email = serve()
    keys = {"id": "name", "formats": ["html", "markdown"], "email": email, "anonymous": True}
    keys |= {"predict": [{"name": "MARKED typed", "x": 33.5}], "fail_on": ["caution", "changed"]}
    for revised in (0, 100):
        done = project.run(project.config(data=payroll(revised), **keys))
        assert done.code in (0, 3) and "delete them" not in done.err
    found = everything_in(project, box)
    assert not re.findall(rf"MARKED|\b{STRAY}\b|987,654|988,000|\b12\.625\b", found)
    assert not (project.out / "sales/rows.csv").exists()
    header, typed, blank = (project.out / "sales/predictions.csv").read_text().splitlines()
    assert header.startswith('"x","value"') and typed.startswith("33.5,") and blank.startswith(",")


@pytest.mark.slow
@pytest.mark.parametrize("by", [{}, {"by": "site"}])
def test_anonymous_names_no_row_that_is_left_out_or_predicted(project, by):
    """The same run without `anonymous` shows that each plant would otherwise get out."""
    rows = [(f"MARKED{x}", "ab"[x % 2], "uv"[x % 3 > 0], 1000 * x, y) for x, y in line_rows(80)]
    rows += [("MARKED top", "a", "u", 83_333, 176), ("MARKED blank", "a", "u", "", 50)]
    rows += [("MARKED nowhere", "", "u", 5, 20), ("MARKED unwanted", "a", "u", 5, 20)]
    asked = [
        ("MARKED far", "a", "u", 777_777, "MARKED extra"),
        ("MARKED new", "a", "MARKED kind", 9, ""),
    ]
    project.write("new.csv", csv_text("name,site,kind,x,remark", asked))
    keys = {"data": csv_text("name,site,kind,x,y", rows), "id": "name", "formats": ["html"], **by}
    keys |= {"predictors": ["x", "kind"], "predict": "new.csv", "exclude": ["MARKED4"]}
    keys |= {"where": ["name != MARKED unwanted"]} | ({"exclude": []} if by else {})
    plants = ["blank", "unwanted", "far", "extra", "kind", *(["nowhere"] if by else [])]
    plants = [*(f"MARKED {each}" for each in plants), "83333", "83,300", "777777", *keys["exclude"]]
    assert project.run(project.config(**keys)).code == 0
    assert [each for each in plants if each not in everything_in(project)] == []
    shutil.rmtree(project.out)
    assert project.run(project.config(anonymous=True, **keys)).code == 0
    assert not re.findall(r"MARKED|\b83,?3(00|33)\b|\b777,?777\b", everything_in(project))
    assert not list(project.out.rglob("left_out.csv"))
    assert "Extrapolation" in project.text("sales/a/a.html" if by else "sales/sales.html")


@pytest.mark.slow
def test_an_anonymous_forecast_gives_away_no_last_or_extreme_value(project, monkeypatch):
    drawn = []
    monkeypatch.setattr("pipeline.report.render.draw", lambda chart: drawn.append(chart) or b"")
    x, noise = np.random.default_rng(0).normal(size=(2, 60)).cumsum(axis=1)
    law = 1 * (np.arange(60) >= 40)
    x, y = (100 + x).round(3), (500 + 2 * x + 20 * law + noise).round(3)
    data = csv_text("year,law,x,y", zip(range(1960, 2020), law, x, y, strict=True))
    keys = {"data": data, "time": "year", "predictors": ["law", "x"], "focus": "law"}
    keys |= {"predict": [{"year": 2020, "law": 1}, {"year": 2021, "law": 1}], "formats": ["html"]}
    for anonymous in (False, True):
        drawn.clear()
        shutil.rmtree(project.out, ignore_errors=True)
        assert project.run(project.config(anonymous=anonymous, **keys)).code == 0
        layers = [layer for chart in drawn for layer in chart.layers]
        marks = [
            v for e in layers for v in (e.x, e.y, e.upper) if v is not None and v.dtype == float
        ]
        shown = np.isclose(
            np.concatenate(marks, axis=None)[:, None], [*y, x.min(), x.max()], 0, 1e-9
        )
        last = re.search(rf"\b{y[-1]}\b", everything_in(project))
        assumed = '"x"' in (project.out / "sales/predictions.csv").read_text()
        assert [shown.any(), bool(last), assumed] == [not anonymous] * 3
        assert "forecast" in [chart.name for chart in drawn]


@pytest.mark.slow
def test_anonymous_draws_no_single_row(project, monkeypatch):
    drawn = []
    monkeypatch.setattr("pipeline.report.render.draw", lambda chart: drawn.append(chart) or b"")
    rows = [(2000 + x, x * 7 % 11, y) for x, y in line_rows()]
    keys = {"data": csv_text("year,x,y", rows), "time": "year", "formats": ["html"]}
    for anonymous in (False, True):
        drawn.clear()
        assert project.run(project.config(anonymous=anonymous, **keys)).code == 0
        layers = {
            (layer.kind, layer.role)
            for chart in drawn
            if chart.name[:4] != "runs"
            for layer in chart.layers
        }
        assert layers
        assert (("line", "data") in layers, "points" in dict(layers)) == (not anonymous,) * 2


@pytest.mark.slow
def test_what_was_stored_before_anonymous_is_named_and_not_linked(project):
    keys = {"data": payroll(), "id": "name", "formats": ["html"]}
    project.run(project.config(**keys))
    done = project.run(project.config(anonymous=True, **keys))
    named = [line.strip() for line in done.err.splitlines()[1:]]
    assert done.code == 0
    assert str(project.entries()[0]) in named and str(project.entries()[1]) not in named
    assert "history/" not in (project.out / "sales/sales.html").read_text("utf-8")
    assert "MARKED" in everything_in(project)
    for path in named:
        shutil.rmtree(path) if Path(path).is_dir() else Path(path).unlink()
    assert "MARKED" not in everything_in(project)
    assert project.run(project.folder / "sales.yaml", "--force").err == ""
