from dataclasses import replace

import pytest
from driving import press, settle, type_text
from samples import lines_of, reading, spaced

from athar.domain import Action, Source
from athar.evidence.suggestions.whole_line_wordings import Channel
from athar.store import changes
from athar.workflows.models.installed import RESOURCES, load_model

FRAMES = [
    *"صلى الله عل",
    {"ب": 0.8, "ي": 0.2},
    *"ه وسلم انه قال في ال",
    {"ك": 0.5, "ع": 0.45},
    {"ت": 0.6, "ب": 0.4},
    "ا",
    {"د": 0.6, "ب": 0.4},
]
VISUAL = "صلى الله علبه وسلم انه قال في الكتاد"


@pytest.fixture
def review(window, project):
    """The window, on a line whose posteriors are known."""
    with project.database.writing() as connection:
        read = reading(spaced(FRAMES))
        run = changes.add_run(
            connection, replace(load_model(), codec=read.posteriors.codec, calibration=read.calibration)
        )
        changes.add_readings(connection, run, {lines_of(project)[0].line.id: read})
    window.open_project(project.path)
    return window.opened.manuscript.review


def test_one_key_goes_to_a_doubtful_word_and_one_takes_a_choice(review, project):
    type_text("ثم ")
    press("Tab")
    assert review.editor.textCursor().selectedText() == "علبه"
    press("Ctrl+١")
    assert review.editor.textCursor().selectedText() == "الكتاد"
    press("Ctrl+1")
    assert review.editor.text == "ثم صلى الله عليه وسلم انه قال في الكتاب"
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


def test_one_key_accepts_the_suggestion(review, project):
    press("F2")
    assert review.editor.text == "صلى الله عليه وسلم انه قال في الكتاب"
    proposal = lines_of(project)[0].log[0].proposal
    assert (proposal.source, proposal.origin) == (Source.LANGUAGE, "classical-arabic")


def test_a_rejected_suggestion_stays_away_after_a_restart(window, review, project):
    assert review.evidence.offers[0].channel is Channel.SUGGESTION
    press("Shift+F2")
    window.open_project(project.path)
    review = window.opened.manuscript.review
    assert review.editor.text == VISUAL
    assert Channel.SUGGESTION not in {offer.channel for offer in review.evidence.offers}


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


def test_if_the_advice_fails_the_editor_still_shows_the_right_line(window, review, monkeypatch):
    errors = []
    monkeypatch.setattr("sys.excepthook", lambda kind, *_: errors.append(kind))
    monkeypatch.setattr(window.opened.project_state.counsel, "advised", lambda *_: 1 / 0)
    press("Return")
    assert (errors, review.editor.text) == ([ZeroDivisionError], window.opened.project_state.lines[1].text)
