"""Lessons, their guards, and what they must leave alone."""

import json
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import psutil
import pytest
from driving import settle
from PIL import Image
from samples import contents, image, line, lines_of, page

from athar.domain import Status
from athar.domain.lesson_results import Outcome
from athar.workflows import teaching
from athar.workflows.demo import demo_text
from athar.workflows.library.known_texts import add_to_library
from athar.workflows.models.installed import RESOURCES, load_model
from athar.workflows.models.project_models import project_model, use_model
from athar.workflows.recognition import recognise
from athar.workflows.report import CancelledError, Report
from athar.workflows.review import Review
from recognizer.calibration import SELF_TAUGHT
from recognizer.scoring.bootstrap_and_confusions import compare, confusions
from recognizer.scoring.error_rates import error_rate
from recognizer.text import fold

TRUTH = [text for texts in demo_text() for text in texts]
# With a letter that the shipped model lacks.
RESPELT = [text.replace("ه", "ھ").replace("ي", "ی") for text in TRUTH]


@pytest.fixture
def weak_model(tmp_path):
    """A model that drops letters, so that it gains plainly in a few seconds."""
    base = load_model()
    bias = base.weights["output.bias"] + 3 * (np.arange(2 * base.codec.size) % base.codec.size == 0)
    path = tmp_path / "weak.safetensors"
    path.write_bytes(replace(base, weights={**base.weights, "output.bias": bias}).to_bytes())
    return path


def visual_errors(project):
    return error_rate(
        [(text, record.reading.visual) for text, record in zip(TRUTH, lines_of(project), strict=True)], fold
    )


def approve(project, texts):
    for record, text in zip(lines_of(project), texts, strict=False):
        Review(project, "editor").decide(record, text)


def state(project):
    return lines_of(project), project_model(project).digest, contents(project.path / "models")


def test_a_hand_is_learnt_with_nothing_approved_and_nothing_is_decided(athar, project, weak_model):
    use_model(project, weak_model)
    recognise(project, Report())
    before = visual_errors(project)
    assert "0 approved lines, 0 with a parallel" in athar("teach", project.path, "--minutes", 0.3).stdout
    assert visual_errors(project) < 0.7 * before
    assert not any(record.log for record in lines_of(project))
    model = project_model(project)
    assert (len(model.networks), model.calibration, model.teaching.lines) == (2, SELF_TAUGHT, ())
    assert not teaching.is_due(project, len(TRUTH), 0)


def test_transcribe_learns_the_hand_with_no_project(athar, project, weak_model, tmp_path):
    rates = []
    pages = tmp_path / "pages"
    for each in project.pages():
        pages.mkdir(exist_ok=True)
        Image.fromarray(project.image(each)).save(pages / f"{each.name}.png")
    for name, options in (("plain", ()), ("taught", ("--teach", 0.3))):
        athar("transcribe", pages, "-o", tmp_path / name, "--format", "text", "--model", weak_model, *options)
        text = " ".join(path.read_text("utf-8") for path in sorted((tmp_path / name).glob("*.txt")))
        rates.append(error_rate([(" ".join(TRUTH), text)], fold))
    assert rates[1] < 0.7 * rates[0]


def test_a_lesson_in_the_window_keeps_all_else_and_can_be_taken_back(qtbot, window, project, weak_model):
    use_model(project, weak_model)
    recognise(project, Report())
    approve(project, RESPELT[:-4])
    window.open_project(project.path)
    commands, jobs = window.opened.teaching, window.opened.project_state.jobs
    before = lines_of(project)
    assert window.opened.project_state.line.line == before[-4].line
    commands.start(teaching.Plan(0.4))
    qtbot.waitUntil(lambda: not jobs.is_teaching, timeout=400_000)
    settle(qtbot, window)
    assert (jobs.last_lesson.outcome, jobs.last_lesson.new_characters) == (Outcome.ADOPTED, "ھ")
    after = lines_of(project)
    assert after[:-3] == before[:-3]
    assert all(record.reading.model == "athar-arabic-taught-1" for record in after[-3:])
    assert "ھ" in after[-1].reading.posteriors.codec.alphabet
    assert all(record.status is Status.UNREVIEWED for record in after[-3:])
    assert project.history(after[-1].line.id)[0][-2] == before[-1].reading
    assert project_model(project).calibration != load_model().calibration
    commands.go_back.trigger()
    settle(qtbot, window)
    assert [record.reading for record in lines_of(project)] == [record.reading for record in before]
    assert not teaching.can_go_back(project)


def test_shuffled_labels_are_rejected(athar, project):
    approve(project, TRUTH[7:] + TRUTH[:7])
    before = state(project)
    assert "does not seem to belong" in athar("teach", project.path, "--minutes", 0.15, code=1).stderr
    assert state(project) == before


def test_the_library_teaches_without_deciding_and_named_folders_guard(project, tmp_path):
    add_to_library(project, [RESOURCES / "demo" / "muqaddima.txt"], Report())
    guard = page(tmp_path / "kept" / "a.xml", line("l1", "نص"))
    lesson = teaching.teach(project, Report(), teaching.Plan(0.25, from_library=True, guards=(guard.parent,)))
    assert (lesson.approved_lines, lesson.held_out) == (0, None)
    assert 20 < lesson.library_lines <= len(TRUTH)
    assert [trial.name for trial in lesson.guards] == [str(guard.parent), "Other hands, drawn by Athar"]
    assert not any(record.log for record in lines_of(project))


def test_a_handful_of_lines_teaches_nothing(athar, project, weak_model):
    use_model(project, weak_model)
    for record in lines_of(project)[9:]:
        Review(project).decide(record, "نص", Status.DOUBTFUL)
    before = project_model(project).digest
    assert "too little to learn from" in athar("teach", project.path, code=1).stderr
    assert project_model(project).digest == before
    assert "library is empty" in athar("teach", project.path, "--from-library", code=1).stderr


def test_a_paused_lesson_uses_no_processor_time(project):
    class Watching(Report):
        is_training = False

        def progress(self, done, total, doing):
            self.is_training = self.is_training or total > 0

    report = Watching()
    used = []

    def paused():
        if report.is_training:
            (child,) = [each for each in psutil.Process().children() if "lesson_process" in " ".join(each.cmdline())]
            used.append((time.monotonic(), sum(child.cpu_times()[:2])))
            now, seconds = used[-1]
            a_second_ago = [then_seconds for then, then_seconds in used if then < now - 1]
            if a_second_ago and seconds - a_second_ago[-1] < 0.02:
                report.cancel()
        return report.is_training

    approve(project, RESPELT)
    with pytest.raises(CancelledError):
        teaching.teach(project, report, teaching.Plan(0.2), paused=paused)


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
