import json
import shutil
import sqlite3
from contextlib import ExitStack, closing, suppress

import pytest
from driving import press, settle
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import contents, image, lines_of

from athar.domain import Region, Status
from athar.domain.description import Description
from athar.domain.markup import Kind
from athar.errors import UserError
from athar.store import exchange
from athar.workflows.describing import describe
from athar.workflows.importing import import_pages
from athar.workflows.layout import LayoutEditor, band_of
from athar.workflows.marking import Marking, Selected
from athar.workflows.merging import merge
from athar.workflows.page_reader import PageReader
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.review import Review


@pytest.fixture
def theirs(project, tmp_path):
    project.save_copy(tmp_path / "Theirs.athar", Report())
    with Project(tmp_path / "Theirs.athar") as opened:
        yield opened


def logged(project):
    with closing(sqlite3.connect(project.path / "project.sqlite")) as connection:
        return {row[0] for row in connection.execute("SELECT id FROM decisions")}


def outcome(project):
    return [
        (
            r.line,
            r.status,
            r.text,
            r.decision,
            r.rivals,
            r.head,
            sorted((m.id, m.start, m.end) for m in r.marks(r.text)),
        )
        for r in lines_of(project)
    ]


@pytest.fixture(scope="module")
def reader():
    return PageReader.of("athar-arabic")


def act(project, who, reader, step, number):
    kind, index, word = step
    page, review = project.pages()[0], Review(project, who)
    lines = project.record(page).lines
    record, editor = lines[index % len(lines)], LayoutEditor(review, page, reader=reader)
    with suppress(UserError):
        {
            "decide": lambda: review.decide(record, f"{record.text} {word}"),
            "doubt": lambda: review.decide(record, word, Status.DOUBTFUL),
            "mark": lambda: Marking(review).add(Kind.NOTE, [Selected(record, 0, 1)], f"{who}{number}"),
            "unmark": lambda: [Marking(review).remove(record, mark.id) for mark in record.marks("")[:1]],
            "undo": lambda: review.undo_layout() or review.undo(),
            "split": lambda: editor.split(record.line.id, tuple(map(int, band_of(record).centre))),
            "move": lambda: editor.move(record.line.id, (len(word), 1)),
            "join": lambda: editor.merge(record.line.id, lines[(index + 1) % len(lines)].line.id),
            "delete": lambda: editor.delete(record.line.id),
            "reorder": lambda: editor.reorder(record.line.id, 3),
            "region": lambda: editor.set_region(record.line.id, Region.MARGIN),
        }[kind]()


KINDS = [*["decide"] * 4, "doubt", "mark", "unmark", "undo", "split", "move", "join", "delete", "reorder", "region"]
steps = st.lists(st.tuples(st.sampled_from(KINDS), st.integers(0, 2), st.sampled_from(["زيد", "عمرو"])), max_size=4)


@settings(max_examples=45)
@given(steps, steps, steps)
def test_merging_is_symmetrical_and_repeatable_and_loses_nothing(
    read_project, tmp_path_factory, reader, shared_steps, own, other
):
    folder = tmp_path_factory.mktemp("merging")
    with ExitStack() as stack:

        def copy(source, name, deeds=()):
            made = stack.enter_context(Project(shutil.copytree(source, folder / name)))
            for number, step in enumerate(deeds):
                act(made, name, reader, step, number)
            return made

        base = copy(read_project, "base", shared_steps)
        first, second = copy(base.path, "first", own), copy(base.path, "second", other)
        untouched, entries = copy(first.path, "untouched"), logged(first) | logged(second)
        new = [
            entry
            for each in (first, second)
            for record in lines_of(each)
            if (entry := record.decision) and entry.id not in logged(base) and entry.reviewer != "base"
        ]
        merge(first, second.path, Report())
        merge(second, untouched.path, Report())
        merged = outcome(first)
        assert merged == outcome(second) and entries <= logged(first) == logged(second)
        standing = {w for r in lines_of(first) for e in filter(None, (r.decision, *r.rivals)) for w in e.text.split()}
        assert {word for entry in new for word in entry.text.split()} <= standing
        assert all(r.status is (r.decision.status if r.decision else Status.UNREVIEWED) for r in lines_of(first))
        entries = logged(first)
        for again in (second, untouched):
            assert merge(first, again.path, Report()).entries == 0
            assert (outcome(first), logged(first)) == (merged, entries)
    shutil.rmtree(folder)


def test_neither_wins_a_conflict_and_every_export_marks_it(athar, project, theirs, tmp_path):
    for each, who, texts in ((project, "me", ("قال زيد", "سواء")), (theirs, "you", ("قال عمرو", "سواء", "ثالث"))):
        for record, text in zip(lines_of(each), texts, strict=False):
            Review(each, who).decide(record, text)
    assert athar("merge", project.path, theirs.path).stdout.endswith("Lines in conflict: 1.\n")
    first, second, third = lines_of(project)[:3]
    assert (first.status, {(r.reviewer, r.text) for r in first.rivals}) == (
        Status.UNREVIEWED,
        {("me", "قال زيد"), ("you", "قال عمرو")},
    )
    assert [(r.status, r.text) for r in (second, third)] == [(Status.APPROVED, "سواء"), (Status.APPROVED, "ثالث")]
    for kind in ("tei", "text", "jsonl", "page", "alto"):
        athar("export", project.path, "--format", kind, "-o", tmp_path / kind)
        written = (tmp_path / kind / "1r.xml" if kind in ("page", "alto") else tmp_path / kind).read_text("utf-8")
        assert "conflict" in written and (kind == "alto" or "قال عمرو" in written)
    assert len(json.loads((tmp_path / "jsonl").read_text("utf-8").split("\n")[0])["conflict"]) == 2
    with pytest.raises(UserError, match="in conflict"):
        LayoutEditor(Review(project), project.pages()[0]).flip(first.line.id)
    Review(project, "me").decide(first, "قال بكر")
    athar("merge", theirs.path, project.path)
    assert (lines_of(theirs)[0].text, lines_of(theirs)[0].rivals) == ("قال بكر", ())
    assert len(Review(project, "me").undo().rivals) == 2


def test_a_decision_passes_to_the_halves_of_a_line_that_the_other_split(project, theirs):
    whole, typed = lines_of(project)[1:3]
    Review(project, "me").decide(whole, whole.text + " زيد")
    Review(project, "me").save_draft(typed, "مسودة")
    editor = LayoutEditor(Review(theirs, "you"), theirs.pages()[0])
    editor.split(whole.line.id, tuple(map(int, band_of(whole).centre)))
    editor.flip(typed.line.id)
    merge(project, theirs.path, Report())
    first, second, third = lines_of(project)[1:4]
    assert f"{first.text} {second.text}" == whole.text + " زيد" and first.text and third.draft == "مسودة"
    assert all(half.decision.reviewer == "me" and half.second_look and half.reading for half in (first, second))


def test_copies_that_each_found_the_lines_keep_one_set_with_both_people_s_work(empty, demo_pages, tmp_path):
    import_pages(empty, [demo_pages / "1r.jpg"], Report())
    empty.save_copy(tmp_path / "B.athar", Report())
    with Project(tmp_path / "B.athar") as other:
        import_pages(other, [image(tmp_path / "new.png")], Report())
        for index, each in enumerate((empty, other)):
            recognise(each, Report())
            Review(each, f"editor {index}").decide(lines_of(each)[index], f"نص {index}")
        count = len(lines_of(empty))
        merge(empty, other.path, Report())
    assert [record.text for record in lines_of(empty)[:2]] == ["نص 0", "نص 1"] and len(lines_of(empty)) == count
    assert empty.image(empty.pages()[1]).shape == (300, 400)


def test_a_refused_or_failed_merge_changes_nothing(athar, project, theirs, empty, tmp_path, monkeypatch):
    Review(theirs).decide(lines_of(theirs)[0], "نص")
    import_pages(theirs, [image(tmp_path / "new.png")], Report())
    before = outcome(project), project.pages(), contents(project.path / "images")
    assert "is not a copy of" in athar("merge", project.path, empty.path, code=1).stderr
    assert "this very project" in athar("merge", project.path, project.path, code=1).stderr
    monkeypatch.setattr(exchange, "set_second_look", lambda *_: open(tmp_path / "missing"))  # noqa: PTH123, SIM115
    athar("merge", project.path, theirs.path, code=1)
    assert (outcome(project), project.pages(), contents(project.path / "images")) == before


def test_the_window_shows_both_wordings_and_the_choice_is_one_more_decision(qtbot, window, project, theirs):
    for each, who, text in ((project, "me", "قال زيد"), (theirs, "you", "قال عمرو")):
        Review(each, who).decide(lines_of(each)[2], text)
    window.open_project(project.path)
    window.opened.arrivals.merge(theirs.path)
    settle(qtbot, window)
    table = window.opened.arrivals.listed
    assert {wording.remark for wording in table.content.rows[0].wordings} == {"✓ me", "✓ you"}
    table.activated.emit(table.content.index(0, 0))
    table.window().close()
    with qtbot.waitActive(window):
        window.activateWindow()
    offers = window.opened.workspace.review.evidence.offers
    press("Return")
    assert lines_of(project)[2].rivals and {offer.author for offer in offers[:2]} == {"me", "you"}
    press("Alt+Down", "Alt+Return", "Return")
    assert (lines_of(project)[2].status, lines_of(project)[2].text) == (Status.APPROVED, offers[0].proposal.text)


def test_a_mark_alone_raises_no_conflict_and_what_stays_unmerged_is_named(project, tmp_path):
    Review(project, "A").decide(lines_of(project)[0], "aa bb cc")
    project.save_copy(tmp_path / "B.athar", Report())
    Marking(Review(project, "A")).add(Kind.RED, [Selected(lines_of(project)[0], 3, 5)])
    describe(project, Description(date="700", witnesses=(("ب", "Cairo"),)))
    with Project(tmp_path / "B.athar") as other:
        LayoutEditor(review := Review(other, "B"), other.pages()[0]).move(lines_of(other)[0].line.id, (0, 3))
        review.decide(lines_of(other)[0], "aa bb dd")
        describe(other, Description(date="723", witnesses=(("ب", "Berlin"),)))
    assert merge(project, other.path, report := Report()).conflicts == 0
    record = lines_of(project)[0]
    assert (record.status, record.text, [m.words for m in record.marks(record.text)]) == (
        "approved",
        "aa bb dd",
        ["bb"],
    )
    assert all(words in " ".join(report.warnings) for words in ("723", "Berlin | Cairo"))
