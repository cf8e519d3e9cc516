import docx
import pytest
from driving import answer, settle
from hypothesis import given
from hypothesis import strategies as st
from samples import lines_of

from athar.domain import Region, Status
from athar.evidence.text_comparison.words_to_lines import assign_words_to_lines
from athar.workflows.aligning import align
from athar.workflows.demo import demo_text
from athar.workflows.layout import LayoutEditor
from athar.workflows.report import Report
from athar.workflows.review import Review

TRUTH = [line for page in demo_text() for line in page]
FOREIGN = "وهذه جملة دخيلة كتبها المحقق تعليقا ولا وجود لها في شيء من النسخ"


def imported(project):
    return [record.transcripts[-1].text if record.transcripts else None for record in lines_of(project)]


def test_a_word_file_keeps_its_own_spelling_and_what_is_left_over_is_listed(athar, project, tmp_path):
    typed = [f"{TRUTH[0]} .", TRUTH[1].replace("اما", "«أَمَّا»"), *TRUTH[2:5], None, *TRUTH[6:]]
    document = docx.Document()
    document.add_paragraph(" ".join([*filter(None, typed[:20]), FOREIGN, *typed[20:]]))
    document.save(tmp_path / "نسخي.docx")
    rows = athar("align", project.path, tmp_path / "نسخي.docx", "--approve", "1v").stdout.splitlines()
    assert imported(project) == typed and rows[1:] == ["no text\t1r\tl6", f"no line\t1v\tl9\t{FOREIGN}"]
    assert [record.status is Status.APPROVED for record in lines_of(project)] == [False] * 11 + [True] * 11 + [
        False
    ] * 11
    athar("align", project.path, tmp_path / "نسخي.docx")
    assert max(len(record.transcripts) for record in lines_of(project)) == 1
    Review(project).undo()
    assert not any(record.decision for record in lines_of(project))


def test_a_gloss_is_found_wherever_it_was_typed_and_a_foreign_text_is_refused(athar, project, tmp_path):
    LayoutEditor(Review(project), project.pages()[0]).set_region(lines_of(project)[3].line.id, Region.MARGIN)
    (tmp_path / "a.txt").write_text("\r\n".join(TRUTH), "windows-1256")
    align(project, tmp_path / "a.txt", Report())
    assert imported(project) == [*TRUTH[:3], *TRUTH[4:11], TRUTH[3], *TRUTH[11:]]
    (tmp_path / "b.txt").write_text(FOREIGN, "utf-8")
    assert "Is it a transcription of these pages?" in athar("align", project.path, tmp_path / "b.txt", code=1).stderr


@given(st.sets(st.integers(0, 32), max_size=8), st.sets(st.integers(0, 32), max_size=8))
def test_stretches_keep_their_order_and_never_share_a_word(unread, untyped):
    readings = ["" if number in unread else text for number, text in enumerate(TRUTH)]
    words = " ".join(text for number, text in enumerate(TRUTH) if number not in untyped).split()
    spans = assign_words_to_lines(readings, words)
    edges = [edge for _, span in sorted(spans.items()) for edge in span]
    assert edges == sorted(edges)
    expected = {number: text for number, text in enumerate(TRUTH) if number not in unread | untyped}
    assert {number: " ".join(words[slice(*spans[number])]) for number in expected} == expected


def test_the_window_aligns_and_approves_a_page(qtbot, window, project, tmp_path):
    (tmp_path / "a.txt").write_text(" ".join(TRUTH), "utf-8")
    window.open_project(project.path)
    window.opened.align_and_merge.align(tmp_path / "a.txt")
    settle(qtbot, window)
    with answer(""):
        window.opened.align_and_merge.approve.trigger()
    assert [record.text for record in lines_of(project) if record.decision] == TRUTH[:11]


@pytest.mark.parametrize("removed", [(100, 101), (40, 250)])
def test_a_real_manuscript_gets_its_own_words(shared, milal, tmp_path, removed):
    truth = imported(milal)
    kept = [None if index in removed else text for index, text in enumerate(truth)]
    (tmp_path / "a.txt").write_text(" ".join(filter(None, [*kept[:180], FOREIGN, *kept[180:]])), "utf-8")
    aligned = align(milal, tmp_path / "a.txt", Report())
    given = [r.transcripts[-1].text if r.transcripts[-1].origin == "a.txt" else None for r in lines_of(milal)]
    right = sum(one == other for one, other in zip(given, kept, strict=True))
    assert right >= 0.95 * len(truth), right
    assert all(given[index] is None for index in removed) and any(
        FOREIGN in each.text for each in aligned.text_without_line
    )
