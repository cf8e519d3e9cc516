"""Lessons, their guards, and what they must leave alone."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from driving import press, settle
from PIL import Image
from samples import contents, image, line, lines_of, page, reading, spaced

from athar.domain import Difference, Status, Verdict
from athar.domain.lesson_results import Lesson, Outcome, Trial
from athar.evidence.training_labels.from_parallel import labels
from athar.workflows import teaching
from athar.workflows.demo import demo_text
from athar.workflows.library.known_texts import add_to_library
from athar.workflows.models.installed import RESOURCES, load_model
from athar.workflows.recognition import project_model, recognise, use_model
from athar.workflows.report import CancelledError, Report
from athar.workflows.review import Review
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.scoring.bootstrap_and_confusions import RateChange, compare, confusions
from recognizer.training.fine_tuning import extended

TRUTH = [text for texts in demo_text() for text in texts]
# With a letter that the shipped model lacks.
RESPELT = [text.replace("ه", "ھ").replace("ي", "ی") for text in TRUTH]


def approve(project, texts):
    for record, text in zip(lines_of(project), texts, strict=False):
        Review(project, "editor").decide(record, text)


def state(project):
    return lines_of(project), project_model(project).digest, contents(project.path / "models")


def test_a_lesson_in_the_window_gains_keeps_all_else_and_can_be_taken_back(qtbot, window, project, tmp_path):
    # A model that drops letters, so that even a slow computer gains plainly in half a minute.
    base = load_model()
    bias = base.weights["output.bias"] + 5 * (np.arange(2 * base.codec.size) % base.codec.size == 0)
    (tmp_path / "weak").write_bytes(replace(base, weights={**base.weights, "output.bias": bias}).to_bytes())
    use_model(project, tmp_path / "weak")
    recognise(project, Report())
    approve(project, TRUTH[:19])
    window.open_project(project.path)
    bar, project_state = window.opened.teaching, window.opened.project_state
    assert not bar.isVisible()
    press("Return")
    assert "approved 20 lines" in bar.text.text()
    approve(project, RESPELT[:-3])
    before = lines_of(project)
    bar.start(teaching.Plan(0.5))
    qtbot.waitUntil(lambda: not project_state.jobs.is_teaching, timeout=240_000)
    settle(qtbot, window)
    assert (project_state.jobs.last_lesson.outcome, project_state.jobs.last_lesson.new_characters) == (
        Outcome.ADOPTED,
        "ھ",
    )
    after = lines_of(project)
    assert after[:-3] == before[:-3]
    assert all(record.reading.model == "athar-arabic-taught-1" for record in after[-3:])
    assert "ھ" in after[-1].reading.posteriors.codec.alphabet
    assert all(record.status is Status.UNREVIEWED for record in after[-3:])
    assert project.history(after[-1].line.id)[0][-2] == before[-1].reading
    assert project_model(project).calibration != load_model().calibration
    bar.go_back.trigger()
    settle(qtbot, window)
    assert [record.reading for record in lines_of(project)] == [record.reading for record in before]
    assert not teaching.can_go_back(project_state.project)


def test_shuffled_labels_are_rejected(athar, project):
    approve(project, TRUTH[7:] + TRUTH[:7])
    before = state(project)
    assert "does not seem to belong" in athar("teach", project.path, "--minutes", 0.15, code=1).stderr
    assert state(project) == before


def test_the_library_teaches_without_deciding_and_named_folders_guard(project, tmp_path):
    add_to_library(project, [RESOURCES / "demo" / "muqaddima.txt"], Report())
    guard = page(tmp_path / "kept" / "a.xml", line("l1", "نص"))
    lesson = teaching.teach(project, Report(), teaching.Plan(0.25, from_library=True, guards=(guard.parent,)))
    assert (lesson.approved_lines, lesson.held_out.lines) == (0, 5)
    assert 20 < lesson.library_lines <= len(TRUTH) - 5
    assert [trial.name for trial in lesson.guards] == [str(guard.parent), "Synthetic hands"]
    assert not any(record.log for record in lines_of(project))


def test_too_few_lines_are_told_how_many_more(athar, project):
    approve(project, [*TRUTH[:12], "نص [...] ناقص"])
    Review(project).decide(lines_of(project)[20], TRUTH[20], Status.DOUBTFUL)
    assert "needs 20 approved lines, and there are 12; approve 8 more" in athar("teach", project.path, code=1).stderr
    assert "library is empty" in athar("teach", project.path, "--from-library", code=1).stderr


def test_cancelling_or_killing_a_lesson_changes_nothing(project):
    class Cancelling(Report):
        def progress(self, done, total, doing):
            if total:
                self.cancel()

    approve(project, RESPELT)
    before = state(project)
    with pytest.raises(CancelledError):
        teaching.teach(project, Cancelling())
    script = (
        "import os, sys\nfrom athar.workflows import project, report, teaching\n"
        "class Dying(report.Report):\n  def progress(self, done, total, doing): total and os._exit(9)\n"
        "teaching.teach(project.Project(sys.argv[1]), Dying())"
    )
    assert subprocess.run([sys.executable, "-c", script, project.path], timeout=120).returncode == 9
    assert state(project) == before


@pytest.mark.parametrize(
    ("held_out", "guard", "outcome"),
    [
        (RateChange(16, 10, -9, -3, 1), 9.5, Outcome.ADOPTED),
        (RateChange(16, 10, -9, -3, 1), 10.5, Outcome.FORGOT),
        (RateChange(16, 15, -4, 2, 0.7), 8, Outcome.NO_GAIN),
        (RateChange(85, 74, -15, -7, 1), 8, Outcome.MISMATCH),
    ],
)
def test_what_a_new_model_has_to_show(held_out, guard, outcome):
    guards = (Trial("guard", 60, RateChange(8, guard, 0, 0, 0)),)
    assert Lesson(Trial("held out", 8, held_out), guards, 40, 0).outcome is outcome


def test_a_longer_alphabet_reads_as_before():
    model, strip = load_model(), np.random.default_rng(0).integers(0, 256, (48, 200), np.uint8)
    longer = Recognizer(extended(model, [("بۃ", "بة"), ("ابx", "اب")])).run(strip)
    assert longer.shape[1] == model.codec.size + 2
    assert (longer.argmax(1) == Recognizer(model).run(strip).argmax(1)).all()


def test_where_the_manuscript_differs_neither_wording_is_taught():
    read = reading(spaced("قال لهم كلا ثم سكث"))
    agrees = Difference(0, 2, "قال لهم", "قالَ لهم", "قال لهم", Verdict.AGREES)
    differs = Difference(2, 3, "كلا", "بلى", "بلى", Verdict.DIFFERS)
    supported = replace(differs, first_word=3, end_word=5, wording="ثم سكت", verdict=Verdict.SUPPORTED)
    first, second = labels(read, [agrees, differs, supported])
    assert (first.text, second.text) == ("قال لهم", "ثم سكت")
    assert first.end * len(read.posteriors) == pytest.approx(read.words[2].first_frame)
    assert second.start * len(read.posteriors) == pytest.approx(read.words[2].end_frame)


def test_a_paired_comparison_sees_a_small_steady_gain_and_no_other():
    truths = ["ابجد هوز حطي"] * 30
    before = [truth[index % 9 + 1 :] for index, truth in enumerate(truths)]
    steady = compare(truths, before, [truth[index % 9 :] for index, truth in enumerate(truths)])
    assert steady.low <= steady.after - steady.before <= steady.high + 0.01 < 0
    mixed = compare(truths, before, before[::-1])
    assert mixed.low < 0 < mixed.high
    assert confusions([("بت", "نت"), ("بث", "ن")], 5) == [("ب", "ن", 2), ("ث", "", 1)]


def test_exported_lines_are_the_approved_ones_and_evaluation_finds_their_leaks(athar, project, tmp_path):
    approve(project, TRUTH[:8])
    review, out = Review(project, "editor"), tmp_path / "books" / "one"
    athar("export", project.path, "--format", "lines", "-o", out)
    review.decide(lines_of(project)[7], TRUTH[7], Status.DOUBTFUL)
    athar("export", project.path, "--format", "lines", "-o", out)
    assert [path.read_text().strip() for path in sorted(out.glob("*.gt.txt"))] == TRUTH[:7]
    assert len(list(out.glob("*.png"))) == 7
    copy, other = tmp_path / "books" / "two", tmp_path / "books" / "three"
    copy.mkdir()
    with Image.open(out / "1r_l2.png") as opened:
        opened.resize((opened.width * 3 // 4, opened.height * 3 // 4)).save(copy / "x.jpg")
    (copy / "x.gt.txt").write_text("آخر")
    image(other / "y.png").with_name("y.gt.txt").write_text("ثالث")
    result = json.loads(athar("evaluate", out, other, "--model", "athar-arabic", "--against", "athar-arabic").stdout)
    own = result["domains"][str(out)]
    assert own["cer_letters_interval"][0] <= own["cer_letters"] < 15
    assert (result["lines"], own["cer_letters_against"]["interval"]) == (8, [0, 0])
    assert json.loads(athar("evaluate", out, "--trained-on", other).stdout)["leaks"] == []
    leaks = json.loads(athar("evaluate", out, "--trained-on", copy, code=1).stdout)["leaks"]
    assert leaks == [{"kind": "image", "tested": str(out / "1r_l2.png"), "trained": str(copy / "x.jpg")}]
    sides = json.loads(athar("split", tmp_path / "books").stdout)
    assert sides == {"train": [str(out), str(copy)], "test": [str(other)]}
