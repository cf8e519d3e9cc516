"""ALTO, and the boxes of words in ALTO and PAGE."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from samples import DATED, line, lines_of, page

from athar.domain import Action, Decision, Status
from athar.domain.word_boxes import word_boxes
from athar.workflows.demo import demo_text
from athar.workflows.exporting import export
from athar.workflows.importing import import_pages
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.geometry import bounds


@pytest.fixture
def reviewed(project, tmp_path):
    review, lines = Review(project, "محرر <&>"), lines_of(project)
    review.decide(lines[0], DATED)
    review.decide(lines[1], demo_text()[0][1], Status.DOUBTFUL)
    review.decide(lines[2], "", Status.ILLEGIBLE)
    import_pages(
        project,
        [
            page(
                tmp_path / "odd" / "odd.xml",
                line("1 a", "بلا موضع", points=""),
                line("b", "آلة", attributes='conf="0.5"'),
            )
        ],
        Report(),
    )
    return project


@pytest.mark.parametrize(("kind", "schema"), [("alto", "*alto*.xsd"), ("page", "*page*.xsd")])
def test_exports_with_words_are_valid(shared, reviewed, tmp_path, kind, schema):
    export(reviewed, kind, tmp_path / "out", Report())
    validator = etree.XMLSchema(file=str(next((shared / "schemas").glob(schema))))
    files = sorted((tmp_path / "out").glob("*.xml"))
    assert len(files) == 4
    for path in files:
        validator.assertValid(etree.parse(path))
    words = etree.parse(files[0]).find(".//{*}TextLine").iter("{*}String", "{*}Word")
    assert [word.get("CONTENT") or word.findtext(".//{*}Unicode") for word in words] == DATED.split()


def test_alto_brings_back_the_statuses_and_approves_no_machine_text(reviewed, empty, tmp_path):
    export(reviewed, "alto", tmp_path / "out", Report())
    import_pages(empty, [tmp_path / "out"], Report(), approved=True)
    before, after = lines_of(reviewed), lines_of(empty)
    assert [(r.text, r.line.polygon, r.line.baseline) for r in after] == [
        (r.text, r.line.polygon, r.line.baseline) for r in before
    ]
    assert [r.status for r in after[:-2]] == [r.status for r in before[:-2]]
    assert (after[0].decision.reviewer, after[-1].status) == ("محرر <&>", Status.UNREVIEWED)


def test_a_corrected_word_keeps_the_box_of_its_ink(project):
    record = lines_of(project)[3]
    read = word_boxes(record)
    corrected = word_boxes(Review(project).decide(record, " ".join(["زائد", *(box.text + "ّ" for box in read[1:])])))
    middles = [[sum(bounds(box.outline)[::2]) / 2 for box in boxes] for boxes in (read, corrected)]
    assert middles[0] == sorted(middles[0], reverse=True)
    assert middles[1][1:] == pytest.approx(middles[0][1:], abs=25)


def test_any_text_has_one_box_for_each_word_within_its_line(project):
    record = lines_of(project)[0]
    left, top, right, bottom = bounds(record.line.polygon)

    @given(st.lists(st.text("بسمالهَ1(x", min_size=1, max_size=8), max_size=12))
    def check(words):
        entry = Decision(Action.DECIDE, Status.APPROVED, " ".join(words), "editor", None)
        boxes = word_boxes(replace(record, log=(entry,)))
        assert [box.text for box in boxes] == words
        assert all(left <= x <= right and top <= y <= bottom for box in boxes for x, y in box.outline)

    check()
