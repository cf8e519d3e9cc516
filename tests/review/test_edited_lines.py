"""An edit to a decided line waits for review."""

import pytest
from samples import lines_of

from athar.domain import Status
from athar.workflows.review import Review


def waiting(project):
    return sum(tally.waiting for tally in project.tallies().values())


@pytest.fixture
def review(project):
    """Every line of the project is approved."""
    made = Review(project)
    for record in lines_of(project):
        made.decide(record, record.text)
    return made


@pytest.mark.parametrize("status", [Status.APPROVED, Status.DOUBTFUL, Status.ILLEGIBLE])
@pytest.mark.parametrize("edit", ["نص آخر", ""])
def test_an_edit_to_a_decided_line_waits_until_it_is_decided(review, project, status, edit):
    edited = review.save_draft(review.decide(lines_of(project)[15], "نص", status), edit)
    assert waiting(project) == 1
    assert sum(tally.approved for tally in project.tallies().values()) == 32
    assert not edited.is_ground_truth
    for doubtful_first in (False, True):
        for after in (None, lines_of(project)[20].line.id, edited.line.id):
            assert review.next_waiting(after, doubtful_first=doubtful_first) == edited.line.id
    assert [(page.name, record) for page, record in review.edited_lines()] == [("1v", edited)]
    review.decide(edited, edit)
    assert (waiting(project), review.next_waiting(), review.edited_lines()) == (0, None, [])


def test_edited_and_unreviewed_lines_come_in_one_order_of_doubt(review, project):
    for _ in range(3):
        review.undo()
    for record in lines_of(project)[:4]:
        review.save_draft(record, "تعديل")
    expected = sorted((r for r in lines_of(project) if r.waits_for_review), key=lambda r: r.reading.confidence)
    visited = [review.next_waiting(doubtful_first=True)]
    for _ in range(6):
        visited.append(review.next_waiting(visited[-1], doubtful_first=True))
    assert visited == [record.line.id for record in expected]


def test_an_edit_that_says_what_a_colleague_then_approves_does_not_wait(review, project):
    edited = review.save_draft(lines_of(project)[0], "نص آخر")
    assert waiting(project) == 1
    Review(project, "colleague").decide(edited, "نص آخر")
    with project.database.writing() as connection:
        connection.exec_driver_sql("INSERT INTO drafts VALUES (?, ?)", (edited.line.id, "نص آخر"))
    assert waiting(project) == 0
    assert not lines_of(project)[0].waits_for_review
