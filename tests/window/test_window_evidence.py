import pytest
from driving import press, selected, settle, type_at_start, type_text
from samples import MISREAD, PROPOSED, VISUAL, lines_of, read_as

from athar.domain import Action, Source
from athar.evidence.suggestions.whole_line_wordings import Channel
from athar.workflows.local_files import preferences
from athar.workflows.models.installed import RESOURCES


@pytest.fixture
def review(window, project):
    """The window opens lines with the visual reading, and is on one whose posteriors are known."""
    preferences.remember("opening text", "visual")
    read_as(project, 0, *MISREAD)
    window.open_project(project.path)
    return window.opened.manuscript.review


def test_one_key_goes_to_a_doubtful_word_and_one_takes_a_choice(review, project):
    type_at_start("ثم ")
    press("Tab")
    assert selected(review.editor) == "علبه"
    press("Ctrl+١")
    assert selected(review.editor) == "الكتاد"
    press("Ctrl+1")
    assert review.editor.text == f"ثم {PROPOSED}"
    record = lines_of(project)[0]
    assert [(entry.action, entry.proposal.text) for entry in record.log] == [
        (Action.ACCEPT, "عليه"),
        (Action.ACCEPT, "الكتاب"),
    ]
    assert (record.reading.visual, record.decision) == (VISUAL, None)
    press("Ctrl+Z", "Ctrl+Z")
    assert review.editor.text == f"ثم {VISUAL}"


def test_typing_is_completed_from_the_ink(review):
    press("Shift+Tab")
    type_text("الع")
    assert review.words.bar.choices[0].text == "العباد"
    press("Ctrl+1")
    assert review.editor.text.endswith("قال في العباد")


def test_one_key_takes_the_whole_proposal(review, project):
    press("Shift+F2")
    assert review.editor.text == PROPOSED
    proposal = lines_of(project)[0].log[0].proposal
    assert (proposal.source, proposal.origin) == (Source.LANGUAGE, "classical-arabic")


def test_other_readings_are_folded_until_asked_for(review):
    listed = review.readings.list
    assert not listed.isVisible() and not listed.offers
    press("Shift+F6")
    assert listed.isVisible() and Channel.ALTERNATIVE in {offer.channel for offer in listed.offers}
    press("Shift+F6")
    assert not listed.isVisible()
    press("Alt+Down")
    assert listed.isVisible() and listed.chosen.proposal.text == PROPOSED


def test_a_rejected_proposal_stays_away_after_a_restart(window, review, project):
    press("Alt+Down")
    assert review.readings.list.chosen.channel is Channel.SUGGESTION
    press("Alt+Delete")
    preferences.remember("opening text", "proposal")
    window.open_project(project.path)
    review = window.opened.manuscript.review
    press("Shift+F6")
    assert review.editor.text == VISUAL
    channels = {offer.channel for offer in review.readings.list.offers}
    assert Channel.VISUAL in channels and Channel.SUGGESTION not in channels


def test_reviewing_most_doubtful_first(window, review, project):
    review.doubtful_first.trigger()
    seen = []
    for _ in range(4):
        seen.append(window.opened.project_state.line.reading.confidence)
        press("Return")
    assert seen == sorted(record.reading.confidence for record in lines_of(project))[:4]
    assert "29 of 33 lines left" in window.status.progress.text()


def test_a_language_model_is_built_and_a_bad_one_refused_in_the_window(window, review, qtbot, tmp_path):
    window.opened.language.build([RESOURCES / "demo" / "muqaddima.txt"])
    settle(qtbot, window)
    assert window.opened.project_state.line.advice.model == "muqaddima"
    (tmp_path / "empty.arpa").touch()
    window.opened.language.use(tmp_path / "empty.arpa")
    settle(qtbot, window)
    assert "is empty" in window.notice.messages[0]
    assert window.opened.project_state.line.advice.model == "muqaddima"


def test_a_choice_keeps_the_vowel_and_the_colon_that_were_typed(review):
    review.editor.select((13, 13))
    type_text("ِ:")
    press("Right", "Right", "Ctrl+1")
    assert review.editor.text.startswith("صلى الله عليهِ: وسلم")


def test_if_the_advice_fails_the_editor_still_shows_the_right_line(window, review, project, monkeypatch):
    errors = []
    monkeypatch.setattr("sys.excepthook", lambda kind, *_: errors.append(kind))
    monkeypatch.setattr(window.opened.project_state.counsel, "advised", lambda *_: 1 / 0)
    press("PgDown")
    assert (errors[0], review.editor.text) == (ZeroDivisionError, project.record(project.pages()[1]).lines[0].text)
