import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from samples import DATED, contents, line, lines_of, page

from athar.domain import Action, Decision, Line, LineRecord, Page, PageRecord, Proposal, Region, Source, Status
from athar.formats.exports import json_lines
from athar.formats.known_texts.any_format import read_work
from athar.formats.layout_xml import page_xml
from athar.workflows.exporting import export
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.direction import Direction
from recognizer.text import tidy

MARKUP = f"<b>&amp; \"'{DATED}\u200f"


@pytest.fixture
def reviewed(project):
    review, records = Review(project, "المحقق <&>"), lines_of(project)
    review.decide(review.reject(records[0], Proposal(Source.VISUAL, "مرفوض", "model")), MARKUP)
    review.decide(records[1], "مشكوك فيه", Status.DOUBTFUL)
    review.decide(records[2], "", Status.ILLEGIBLE)
    review.decide(records[3], "متروك")
    review.undo()
    review.save_draft(records[4], "مسودة")
    return project


def test_tei_says_whose_each_line_is(athar, reviewed, tmp_path):
    result = athar("export", reviewed.path, "--format", "tei", "-o", tmp_path / "e.xml")
    assert result.stdout == "33 lines: 1 approved, 1 doubtful, 1 illegible, 30 unreviewed.\n"
    assert "not yet approved" in result.stderr
    root = etree.parse(tmp_path / "e.xml")
    by_id = {f"#{e.get('{http://www.w3.org/XML/1998/namespace}id')}": e for e in root.iter()}
    first, doubtful, illegible, undone, drafted = root.findall(".//{*}body//{*}seg")[:5]
    assert (first.text, by_id[first.get("resp")].findtext("{*}name")) == (MARKUP, "المحقق <&>")
    assert by_id[first.get("change")].get("when") == lines_of(reviewed)[0].decision.time.isoformat()
    assert doubtful.findtext("{*}unclear") == "مشكوك فيه"
    assert illegible.find("{*}gap").get("reason") == "illegible"
    for element, record in zip((undone, drafted), lines_of(reviewed)[3:], strict=False):
        assert (element.get("type"), element.get("subtype"), element.text) == (
            "unreviewed",
            "machine",
            record.reading.visual,
        )
    assert [etree.QName(by_id[e.get("facs")]).localname for e in root.iter("{*}pb", "{*}lb")][:2] == ["surface", "zone"]
    assert root.find("{*}standOff") is None
    assert str(tmp_path) not in (tmp_path / "e.xml").read_text("utf-8")


def test_the_audit_adds_evidence_and_the_log_without_changing_the_text(athar, reviewed, tmp_path):
    athar("export", reviewed.path, "--format", "tei", "-o", tmp_path / "plain.xml")
    athar("export", reviewed.path, "--format", "tei", "-o", tmp_path / "audit.xml", "--audit")
    plain, audit = (etree.parse(tmp_path / name) for name in ("plain.xml", "audit.xml"))
    assert list(audit.find("{*}text").itertext()) == list(plain.find("{*}text").itertext())
    assert [e.get("type") for e in audit.iter("{*}change")] == ["reject", *["decide"] * 4, "undo"]
    reading = lines_of(reviewed)[0].reading
    assert [e.text for e in audit.find(".//{*}listAnnotation")] == [
        reading.visual,
        *(a.text for a in reading.alternatives),
    ]
    assert not list(audit.iter("{*}app", "{*}rdg", "{*}sic", "{*}corr", "{*}witness"))


def test_text_marks_every_line_that_is_not_approved(athar, reviewed, tmp_path):
    athar("export", reviewed.path, "--format", "text", "-o", tmp_path / "e.txt")
    rows = (tmp_path / "e.txt").read_text("utf-8").splitlines()
    assert "30 unreviewed" in rows[0]
    assert rows[2:6] == ["[page 1r]", MARKUP, "مشكوك فيه\t[doubtful]", "\t[illegible]"]
    assert sum(row.endswith("\t[unreviewed]") for row in rows) == 30


def test_json_lines(athar, reviewed, tmp_path):
    athar("export", reviewed.path, "--format", "jsonl", "-o", tmp_path / "e.jsonl")
    rows = [json.loads(row) for row in (tmp_path / "e.jsonl").read_text("utf-8").splitlines()]
    assert [row["decision"] and row["decision"]["status"] for row in rows[:4]] == [
        "approved",
        "doubtful",
        "illegible",
        None,
    ]
    assert all(" ".join(word["text"] for word in row["words"]) == row["visual"] != "" for row in rows)
    assert (rows[0]["page"], rows[0]["line"], rows[0]["parallel"]["state"]) == ("1r", "l1", "abstain")


def test_an_unread_line_in_json_lines(athar, tmp_path):
    athar("import", tmp_path / "P.athar", page(tmp_path / "p.xml", line("a")))
    athar("export", tmp_path / "P.athar", "--format", "jsonl", "-o", tmp_path / "e.jsonl")
    row = json.loads((tmp_path / "e.jsonl").read_bytes())
    assert [row[key] for key in ("visual", "words", "alternatives", "confidence", "suggestion")] == [
        "",
        [],
        [],
        None,
        None,
    ]


def test_page_out_and_in_again_keeps_ids_geometry_text_and_whose_it_is(athar, reviewed, tmp_path):
    athar("export", reviewed.path, "-o", tmp_path / "out")
    equivs = etree.parse(tmp_path / "out" / "1r.xml").findall(".//{*}TextLine[1]/{*}TextEquiv")
    assert [e.findtext("{*}Unicode") for e in equivs[:2]] == [MARKUP, lines_of(reviewed)[0].reading.visual]
    assert all(0 <= float(e.get("conf")) <= 1 for e in equivs[1:])

    def essence(project):
        signed = [r.decision and (r.decision.reviewer, r.decision.time) for r in lines_of(project)]
        return signed, [(r.line.name, r.line.polygon, r.line.baseline, r.text, r.status) for r in lines_of(project)]

    # By way of a project that only holds the texts as evidence.
    athar("import", tmp_path / "Between.athar", tmp_path / "out")
    athar("export", tmp_path / "Between.athar", "-o", tmp_path / "between")
    for source in ("out", "between"):
        athar("import", tmp_path / f"{source}-again.athar", tmp_path / source, "--approved")
        with Project(tmp_path / f"{source}-again.athar") as again:
            assert essence(again) == essence(reviewed)
    before = lines_of(reviewed)
    athar("import", reviewed.path, tmp_path / "out", "--approved")
    assert lines_of(reviewed) == before


TEXTS = st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]), max_size=12).map(tidy)
SHAPES = st.lists(st.tuples(st.integers(0, 999), st.integers(0, 999)), min_size=2, max_size=5).map(tuple)
LINES = st.builds(Line, TEXTS.filter(bool), SHAPES, SHAPES, st.sampled_from(Region), TEXTS, st.sampled_from(Direction))


@given(st.lists(st.tuples(LINES, TEXTS.filter(bool), TEXTS.filter(bool)), max_size=5, unique_by=lambda t: t[0].name))
def test_any_line_survives_page(items):
    records = [
        LineRecord(x, log=(Decision(Action.DECIDE, Status.DOUBTFUL, text, who, None),)) for x, text, who in items
    ]
    written = page_xml.write(PageRecord(Page("p", 999, 999, None), tuple(records)), "p.png", "")
    back = page_xml.read(etree.fromstring(written), "p.xml", "p.xml").lines

    def essence(x):
        return x.name, x.polygon, x.baseline, x.region, x.direction

    assert [(essence(r.line), r.text, r.transcripts[-1].reviewer) for r in back] == [
        (essence(x), *rest) for x, *rest in items
    ]


def test_a_failed_export_leaves_the_earlier_one_whole(reviewed, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        export(reviewed, "jsonl", Path(folder, "e.jsonl"), Report())
        before, parts = contents(Path(folder)), [b"half"]
        monkeypatch.setattr(json_lines, "write", lambda page: parts.pop())
        with pytest.raises(IndexError):
            export(reviewed, "jsonl", Path(folder, "e.jsonl"), Report())
        assert contents(Path(folder)) == before


def test_outputs_never_replace_the_project_or_the_inputs(athar, project, tmp_path):
    assert (
        "part of the project"
        in athar("export", project.path, "--format", "text", "-o", project.path / "project.sqlite", code=1).stderr
    )
    path = page(tmp_path / "in" / "p.xml", line("a", "الاصل"))
    assert "would replace" in athar("transcribe", path.parent, "-o", path.parent, code=1).stderr
    assert "الاصل" in path.read_text("utf-8")


@pytest.mark.parametrize(("kind", "suffix"), [("page", "xml"), ("tei", "xml"), ("text", "txt"), ("jsonl", "jsonl")])
def test_transcribe_writes_the_reading_that_a_project_gets(athar, project, demo_pages, tmp_path, kind, suffix):
    athar("transcribe", demo_pages / "1r.xml", "-o", tmp_path / "out", "--format", kind)
    assert lines_of(project)[1].reading.visual in (tmp_path / "out" / f"1r.{suffix}").read_text("utf-8")


def test_wrong_usage_exits_with_2(athar, project):
    assert "Missing" in athar("transcribe", code=2).stderr
    assert "No such command" in athar("transcrib", code=2).stderr
    assert "no line" in athar("decide", project.path, "1r", "l99", "--text", "x", code=1).stderr


def test_page_export_leaves_other_programs_files_alone(athar, project, tmp_path):
    page(tmp_path / "out" / "1r.xml", line("a", "الاصل"))
    before = contents(tmp_path / "out")
    assert "1r.xml was not written by Athar" in athar("export", project.path, "-o", tmp_path / "out", code=1).stderr
    assert before.items() < contents(tmp_path / "out").items()


def test_text_changed_in_another_program_loses_its_signature(athar, reviewed, empty, tmp_path):
    athar("export", reviewed.path, "-o", tmp_path / "out")
    path = tmp_path / "out" / "1r.xml"
    path.write_text(path.read_text("utf-8").replace("مشكوك فيه", "غيره اخر"), "utf-8")
    athar("import", empty.path, path, "--approved", "--reviewer", "importer")
    assert [r.decision.reviewer for r in lines_of(empty)[:2]] == ["المحقق <&>", "importer"]


def test_only_decided_text_of_a_tei_export_can_become_a_library_source(athar, reviewed, tmp_path):
    athar("export", reviewed.path, "--format", "tei", "--audit", "-o", tmp_path / "e.xml")
    assert read_work(tmp_path / "e.xml", "e").text == MARKUP.strip("\u200f") + " مشكوك فيه"
