"""The proposal outside the window: what it may do against the ink, and how drafts keep it out of a line."""

import pytest
from samples import MISREAD, PROPOSED, VISUAL, editor, frames_of, lines_of, point, read_as, reading

from athar.domain import Action, LibrarySource, Match, Parallel, ParallelState, Reason, Source, Verdict
from athar.evidence.suggestions.suggester import Suggester
from athar.workflows.counsel import Counsel
from athar.workflows.line_evidence import answers_to_proposal
from athar.workflows.merging import merge
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import LineDecision, Review

EDITION = LibrarySource(1, "", "الملل", "الشهرستاني", "book", "origin", "", 1, 1)


def advice_on(parts, edition=None):
    parallel = edition and Parallel(ParallelState.UNIQUE, Reason.BY_ITSELF, (Match(EDITION, "p. 1", edition, "", ""),))
    return Suggester(load_language_model(None)).advise("", reading(frames_of(*parts)), parallel)


def faint(char, probability):
    return {"": 1 - probability, char: probability}


@pytest.mark.parametrize(
    ("parts", "edition", "word"),
    [
        (("فقال له اي", faint(" ", 0.05), "ش", faint("ي", 0.02), " تريد"), "فقال له اي شي تريد", "ايش"),
        (("ثم نظر فاذ", faint("ا", 0.005), " هو قد خرج"), "ثم نظر فاذا هو قد خرج", "فاذ"),
    ],
)
def test_an_edition_does_not_replace_a_clear_word(parts, edition, word):
    advice = advice_on(parts, edition)
    assert advice.text == " ".join(entry.text for entry in advice.entries)
    assert [(each.visual, each.verdict) for each in advice.differences if each.verdict is not Verdict.AGREES] == [
        (word, Verdict.DIFFERS)
    ]


@pytest.mark.parametrize("probability", [0.02, 0.08, 0.15])
def test_an_edition_s_replacement_against_fairly_sure_ink_is_doubtful(probability):
    advice = advice_on(("ثم نظر فاذ", faint("ا", probability), " هو قد خرج"), "ثم نظر فاذا هو قد خرج")
    proposed = advice.entries[2].proposed
    assert (proposed.text, proposed.source, proposed.doubtful) == ("فاذا", Source.PARALLEL, True)


@pytest.mark.parametrize("edition", [None, "صلى الله عليه وسلم"])
def test_even_a_formula_is_doubtful_if_it_goes_against_fairly_sure_ink(edition):
    proposed = advice_on(("صلى الله عل", {"ب": 0.85, "ي": 0.15}, "ه وسلم"), edition).entries[2].proposed
    assert (proposed.text, proposed.doubtful) == ("عليه", True)


def opened(project, index):
    """The line as the window has it."""
    counsel = Counsel.of(project, Report())
    return counsel.advised(project.record(project.pages()[0]), index).with_proposed_text()


def approve_as_opened(review, index):
    line = opened(review.project, index)
    review.decide_all([LineDecision(line, line.working_text, remarks=answers_to_proposal(line, line.working_text))])


@pytest.fixture
def theirs(project, tmp_path):
    read_as(project, 0, *MISREAD)
    project.save_copy(tmp_path / "Theirs.athar", Report())
    with Project(tmp_path / "Theirs.athar") as copy:
        yield copy


def test_a_draft_equal_to_the_visual_reading_survives_a_merge(project, theirs):
    assert opened(project, 0).working_text == PROPOSED
    Review(project, "me").save_draft(lines_of(project)[0], VISUAL)
    Review(theirs, "colleague").decide(lines_of(theirs)[1], "نص الزميل")
    merge(project, theirs.path, Report())
    assert opened(project, 0).working_text == VISUAL
    approve_as_opened(Review(theirs, "colleague"), 0)
    merge(project, theirs.path, Report())
    line = lines_of(project)[0]
    assert (line.text, line.draft, line.edit_waits) == (PROPOSED, VISUAL, True)


def test_two_approvals_of_the_proposal_make_no_conflict(project, theirs):
    approve_as_opened(Review(project, "me"), 0)
    approve_as_opened(Review(theirs, "colleague"), 0)
    merge(project, theirs.path, Report())
    line = lines_of(project)[0]
    assert (line.text, line.rivals, line.waits_for_review) == (PROPOSED, (), False)
    assert {(entry.action, entry.proposal.text) for entry in line.remarks} == {
        (Action.ACCEPT, "عليه"),
        (Action.ACCEPT, "الكتاب"),
    }


def test_a_draft_equal_to_the_visual_reading_survives_a_split_and_its_undoing(project):
    review = Review(project, "editor")
    line = review.save_draft(lines_of(project)[1], lines_of(project)[1].text)
    editor(project).split(line.line.id, point(line))
    assert " ".join(record.draft for record in lines_of(project)[1:3]) == line.text
    review.undo_layout()
    assert [record.draft for record in lines_of(project)[:3]] == [None, line.text, None]


def test_typing_on_a_line_that_was_split_meanwhile_is_kept_even_where_it_is_the_visual_reading(project):
    seen = lines_of(project)[1]
    editor(project).split(seen.line.id, point(seen))
    halves = [record.text for record in lines_of(project)[1:3]]
    Review(project).save_draft(seen, " ".join(halves))
    assert [record.draft for record in lines_of(project)[1:3]] == halves


def test_an_approval_with_its_answers_is_undone_after_a_split_is(project):
    review = Review(project, "editor")
    approve_as_opened(review, 1)
    line = lines_of(project)[1]
    assert line.remarks
    editor(project).split(line.line.id, point(line))
    assert sum(len(half.remarks) for half in lines_of(project)[1:3]) == len(line.remarks)
    review.undo_layout()
    assert review.undo().standing == ()


def test_dotted_words_are_less_sure_in_a_hand_that_leaves_out_dots():
    suggester = Suggester(load_language_model(None))
    line = reading(frames_of("قال الشيخ له"))

    def confidences(neighbour):
        advice = suggester.advise("", line, nearby=[line, reading(frames_of(neighbour))])
        return [entry.proposed.confidence for entry in advice.entries]

    _, dotted, plain = confidences("ثم نظر في كتاب")
    _, doubted, still_plain = confidences("ٮم ٮظر ڡي كٮاٮ")
    assert doubted < 0.8 * dotted
    assert still_plain == pytest.approx(plain)
