"""Mail, against a real SMTP server on loopback."""

import shutil
from datetime import datetime

import pytest
import trustme

from pipeline.publish import clock
from pipeline.runner import task
from tests.helpers import csv_text, files_under, grouped_text, line_rows, local_links
from tests.publish.conftest import PASSWORD

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")


def test_the_summary_and_page_go_over_tls_with_a_login(project, serve):
    box, email = serve()
    email["to"] = ["Ann Größe <ann@example.org>", "bo@example.org; cy@example.org"]
    done = project.run(project.config(email=email, formats=["html"], title="Sales"))
    assert (done.code, done.err) == (0, "")
    [message] = box.messages
    [attachment] = message.iter_attachments()
    assert box.logins == [PASSWORD]
    assert box.recipients == [["ann@example.org", "bo@example.org", "cy@example.org"]]
    assert message["Subject"].startswith("Sales: effects ")
    assert project.json("sales/status.json")["content"]["headline"] in box.last_text()
    assert attachment.get_filename() == "sales.html"
    main = attachment.get_payload(decode=True).partition(b"<header>")[2]
    assert main and (project.out / "sales/sales.html").read_bytes().endswith(main)
    stored = str(files_under(project.out))
    assert PASSWORD not in stored
    assert "example.org" not in stored


def test_tls_from_the_first_byte(project, serve):
    box, email = serve("implicit")
    assert project.run(project.config(email=email)).code == 0
    assert len(box.messages) == 1


@pytest.mark.parametrize(
    "title",
    [
        "Größe\r\nBcc: eve@example.org\n\nbody",
        "Größe\u2028Bcc: eve@example.org",
        "Größe =?utf-8?q?=0D=0ABcc:_eve@example.org?=",
    ],
)
def test_a_title_stays_one_header(project, serve, title):
    box, email = serve()
    assert project.run(project.config(email=email, title=title)).code == 0
    [message] = box.messages
    assert message["Subject"].startswith("Größe ")
    assert "eve@example.org" in message["Subject"]
    assert (message["Bcc"], box.recipients) == (None, [["ann@example.org"]])


@pytest.mark.parametrize("wrong", [{"issuer": trustme.CA()}, {"name": "example.org"}])
@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_an_unverified_server_gets_nothing(project, serve, tls, wrong):
    box, email = serve(tls, **wrong)
    done = project.run(project.config(email=email))
    assert (done.code, "certificate is not trusted" in done.err) == (1, True)
    assert (box.logins, box.messages) == ([], [])


def test_no_tls_must_be_asked_for(project, serve):
    box, email = serve(tls=None)
    done = project.run(project.config(email=email))
    assert (done.code, "`tls: false`" in done.err, box.messages) == (1, True, [])
    assert project.run(project.config(email=email | {"tls": False})).code == 0
    assert len(box.messages) == 1


def test_a_wrong_password(project, serve):
    box, email = serve()
    done = project.run(project.config(email=email | {"password": "wrong-horse"}), "--verbose")
    assert (done.code, "refused the login" in done.err, box.messages) == (1, True, [])
    assert "wrong-horse" not in done.err


def test_a_refused_mail_loses_no_report_and_is_sent_by_the_next_run(project, serve):
    box, email = serve()
    config = project.config(email=email | {"when": "changed"})
    box.refusing = "451 Try again later"
    done = project.run(config)
    assert (done.code, "451" in done.err) == (1, True)
    assert round(project.slope()) == 2
    assert project.json("sales/status.json")["failure"] is None
    box.refusing = False
    assert [project.run(config).code, project.run(config).code] == [0, 0]
    assert (len(box.messages), len(project.entries())) == (1, 1)


def test_one_wrong_recipient_is_named_and_the_rest_are_not_mailed_twice(project, serve):
    box, email = serve()
    email |= {"to": ["nobody@example.org", "ann@example.org"], "when": "changed"}
    done = project.run(project.config(email=email))
    assert (done.code, "refused nobody@example.org" in done.err) == (1, True)
    project.run(project.config(email=email))
    assert box.recipients == [["ann@example.org"]]


@pytest.mark.parametrize(
    ("when", "sent"),
    [
        ("always", [1, 1, 1, 1, 1, 1]),
        ("changed", [1, 0, 1, 1, 0, 1]),
        ("problem", [0, 0, 0, 1, 1, 0]),
    ],
)
@pytest.mark.slow
def test_when(project, serve, when, sent):
    box, email = serve()
    first, second = (csv_text("x,y", line_rows(count)) for count in (40, 41))
    for data, count in zip([first, first, second, "x,y\n", "x,y\n", second], sent, strict=True):
        box.messages.clear()
        done = project.run(project.config(data=data, email=email | {"when": when}))
        assert len(box.messages) == count
        if count:
            assert ("refresh failed" in box.messages[0]["Subject"]) == bool(done.code)
            assert ("may be out of date" in box.last_text()) == bool(done.code)


@pytest.mark.parametrize("fault", ["at DATA", "at RCPT", "one recipient"])
@pytest.mark.parametrize("when", ["changed", "problem"])
def test_an_alarm_stays_owed_to_each_recipient(project, serve, when, fault):
    box, email = serve()
    email |= {"to": ["ann@example.org", "bo@example.org"], "when": when}
    keys = {"email": email, "fail_on": ["changed"]}
    project.run(project.config(**keys))
    box.messages.clear(), box.recipients.clear()
    box.refusing = "421 Closing" if fault == "at DATA" else None
    replies = {"at RCPT": "421 Closing", "one recipient": "451 Greylisted"}
    box.replies = {"bo@example.org": replies[fault]} if fault in replies else {}
    config = project.config(data=csv_text("x,y", line_rows(slope=3)), **keys)
    assert [project.run(config).code, project.run(config).code] == [1, 1]
    box.refusing, box.replies = None, {}
    assert [project.run(config).code, project.run(config).code] == [0, 0]
    assert sorted(each for mail in box.recipients for each in mail) == email["to"]
    assert all("alarm" in message["Subject"] for message in box.messages)
    assert "The link with x moved" in box.last_text()
    assert "nothing has changed" not in box.last_text()


def test_an_alarm_outlives_a_kill_before_its_mail(project, serve, monkeypatch):
    box, email = serve()
    keys = {"email": email | {"when": "problem"}, "fail_on": ["changed"]}
    project.run(project.config(**keys))
    config = project.config(data=csv_text("x,y", line_rows(slope=3)), **keys)
    with monkeypatch.context() as patch:
        patch.setattr("pipeline.runner.batch.deliver", lambda *_: None)
        project.run(config)
    assert [project.run(config).code, project.run(config).code] == [3, 0]
    assert len(box.messages) == 1


@pytest.mark.slow
def test_a_group_that_vanishes_is_mailed_once_without_being_asked_for(project, serve):
    box, email = serve()
    slopes, keys = dict.fromkeys("abcd", 2), {"by": "g", "email": email | {"when": "problem"}}
    project.run(project.config(data=grouped_text(slopes), **keys))
    del slopes["c"]
    config = project.config(data=grouped_text(slopes), **keys)
    assert [project.run(config).code, project.run(config).code] == [0, 0]
    assert len(box.messages) == 1
    assert all("none are left for c" in t for t in (box.last_text(), project.text("index.html")))


@pytest.mark.parametrize("when", ["changed", "problem"])
@pytest.mark.slow
def test_one_stale_group_is_marked_once(project, serve, monkeypatch, when):
    box, email = serve()
    rows = [(g, 1990 + x, x % 7, y) for g, n in (("a", 30), ("b", 28)) for x, y in line_rows(n)]
    keys = {"by": "g", "time": "year", "expect": {"max_age": "1 year"}, "predictors": ["trend"]}
    config = project.config(data=csv_text("g,year,x,y", rows), email=email | {"when": when}, **keys)
    for day in ("2019-06-01", "2021-03-01", "2021-03-02", "2021-03-03"):
        monkeypatch.setattr(clock, "now", lambda day=day: datetime.fromisoformat(day).astimezone())
        done = project.run(config)
    assert (done.code, len(project.entries())) == (1, 2)
    assert sum("not every group" in message["Subject"] for message in box.messages) == 1
    index = project.text("index.html")
    assert "1 of 2 groups failed (b)" in index and "made 1 March 2021" in index
    assert "out of date" not in index and "2019" not in index


def test_only_the_operator_gets_the_details(project, serve):
    box, email = serve()
    email["operator"] = "ops@example.org"
    project.run(project.config(email=email))
    assert box.recipients == [["ann@example.org"]]
    project.run(project.config(email=email, data=csv_text("x,y", [*line_rows(), (41, "9..9")])))
    assert box.recipients[1:] == [["ann@example.org"], ["ops@example.org"]]
    assert ["9..9" in message.get_content() for message in box.messages[1:]] == [False, True]


def test_a_folder_that_cannot_be_made_is_still_mailed(project, serve):
    box, email = serve()
    project.write("reports", "a file, where the folder should be")
    assert project.run(project.config(email=email)).code == 1
    assert "could not be read or saved" in box.last_text()


def test_names_with_full_stops_and_domains_beyond_ascii(project, serve):
    box, email = serve()
    email |= {"from": "Acme Inc. Reports <a@bücher.example>", "to": "J. Roe <j@straße.example>"}
    assert project.run(project.config(email=email)).code == 0
    [sender] = box.messages[0]["From"].addresses
    assert (sender.display_name, sender.domain) == ("Acme Inc. Reports", "xn--bcher-kva.example")
    assert box.recipients == [["j@xn--strae-oqa.example"]]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["html", "markdown"])
def test_a_page_sent_alone_has_no_dead_link(project, serve, format):
    box, email = serve()
    for slope in (2, 3):
        data = grouped_text({"a": 1, "b": slope})
        project.run(project.config(data=data, by="g", email=email, formats=[format]))
    [attachment] = box.messages[-1].iter_attachments()
    stored = project.out / "sales" / attachment.get_filename()
    assert len(local_links(stored.read_text("utf-8"))) >= 4
    assert local_links(attachment.get_content()) == []
    assert "Since the last run" in attachment.get_content()


def test_documents_are_attached_and_never_outlive_a_failure(project, serve, monkeypatch):
    box, email = serve()
    made = {"sales.html": b"<body>page", "sales.pdf": b"%PDF", "sales.docx": b"PK"}
    monkeypatch.setattr(task, "report_files", lambda *_: made)
    config = project.config(email=email)
    project.run(config)
    attached = {each.get_filename(): each for each in box.messages[0].iter_attachments()}
    assert list(attached) == list(made)
    assert attached["sales.pdf"].get_content_type() == "application/pdf"
    assert attached["sales.docx"].get_content() == b"PK"
    assert {path.suffix for path in project.entries()[0].iterdir()} == {".json", ".html"}

    data = shutil.move(project.folder / "sales.csv", project.folder / "away")
    assert project.run(config).code == 1
    assert [path.name for path in project.out.glob("sales/sales.*")] == ["sales.html"]
    assert list(box.messages[-1].iter_attachments()) == []
    shutil.move(data, project.folder / "sales.csv")
    del made["sales.html"]
    assert project.run(project.config(email=email, title="Only documents")).code == 0
    assert (project.entries()[-1] / "sales.archived.pdf").read_bytes() == b"%PDF"
    assert 'href="sales/sales.pdf"' in (project.out / "index.html").read_text("utf-8")
