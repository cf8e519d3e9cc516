"""The parts of a lesson that need no training: labels, the pair of networks, the verdict and the kept models."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from samples import lines_of, reading, spaced

from athar.domain import Difference, Verdict
from athar.domain.lesson_results import HELD_OUT_LINES, UNREVIEWED_LINES, Lesson, Outcome, Trial
from athar.evidence.suggestions.language_fit import has_other_language
from athar.evidence.training_labels.from_parallel import labels
from athar.evidence.training_labels.scribal_habits import ScribalHabits
from athar.evidence.training_labels.small_signs import SmallSigns
from athar.workflows import teaching
from athar.workflows.demo import demo_text
from athar.workflows.importing import import_pages
from athar.workflows.models.build_and_choose_language_model import load_language_model
from athar.workflows.models.installed import PRINT, load_model, naskh_font
from athar.workflows.models.project_models import project_model, project_reader, use_model
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.review import Review
from athar.workflows.teaching import work_clock
from athar.workflows.teaching.guessed_labels import Guesser
from athar.workflows.teaching.lesson_lines import in_lesson_order, project_material
from athar.workflows.teaching.taught_models import KEPT_MODELS, adopt
from athar.workflows.teaching.when_due import Counts
from recognizer.codec import BLANK
from recognizer.ctc.averaging import average
from recognizer.language.model_mixture import Mixture
from recognizer.model import Model, TeachingRecord
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.scoring.bootstrap_and_confusions import RateChange
from recognizer.synthesis.handwriting import Hand
from recognizer.synthesis.handwritten_demo_pages import write_page
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.training.fine_tuning import extended

TRUTH = [text for texts in demo_text() for text in texts]
PERSIAN = [
    "امروز با دوستان خود به باغ رفتیم و میوه خوردیم",
    "هوا سرد بود و باد از سوی کوه می آمد",
    "پدرم گفت که فردا زودتر باید بیدار شویم",
    "این نامه را برای برادر خودم می نویسم",
    "چند روز است که از او خبری نداریم و نگرانیم",
]


def spikes(labels_by_frame, frames):
    table = np.full((frames, 6), 1e-6)
    table[:, BLANK] = 1
    for frame, label in labels_by_frame.items():
        table[frame] = 1e-6
        table[frame, label] = 1
    return np.log(table)


def with_bias(model, char, amount):
    bias = model.weights["output.bias"].copy()
    label = model.codec.labels[char] if char else BLANK
    bias[label :: model.codec.size] += amount
    return replace(model, weights={**model.weights, "output.bias": bias})


def taught(number, **record):
    model = with_bias(load_model(), "", number / 10)
    return replace(model, name=f"taught-{number}").with_teaching(TeachingRecord("athar-arabic", number, **record))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 5), st.integers(0, 3)), min_size=1, max_size=12))
def test_letters_that_two_outputs_mark_some_frames_apart_stay_sure(letters):
    frames = 6 * len(letters) + 6
    first = {6 * place + 4: label for place, (label, _) in enumerate(letters)}
    second = {6 * place + 4 - shift: label for place, (label, shift) in enumerate(letters)}
    mean = np.exp(average([spikes(first, frames), spikes(second, frames)]))
    assert mean == pytest.approx(np.exp(spikes(first, frames)), abs=1e-3)


def test_a_letter_that_one_output_marks_straight_after_a_space_is_not_doubled():
    mean = average([spikes({2: 5, 6: 1, 8: 2}, 12), spikes({2: 5, 3: 1, 8: 2}, 12)])
    assert np.exp(mean)[:, 1].round(2).tolist() == [0] * 6 + [1] + [0] * 5


def test_a_letter_that_only_one_output_has_gets_half():
    mean = np.exp(average([spikes({3: 1, 9: 2}, 14), spikes({4: 1, 9: 3}, 14)]))
    assert (mean[3, 1], mean[9, 2], mean[9, 3]) == pytest.approx((1, 0.5, 0.5), abs=1e-3)


def test_one_sure_network_cannot_vouch_for_a_line_and_a_pair_survives_saving(project, tmp_path):
    sure = load_model()
    pair = sure.paired_with(with_bias(sure, "", 30))
    (tmp_path / "pair").write_bytes(pair.to_bytes())
    pair = Model.load(tmp_path / "pair")
    assert [network.digest == sure.digest for network in pair.networks] == [True, False]
    assert len(pair.to_bytes()) < 1.01 * len(sure.to_bytes())
    strip = project_material(project, teaching.Plan(), Report()).unreviewed[1].strip
    assert np.exp(Recognizer(sure).run(strip))[:, 1:].max() > 0.99
    assert np.exp(Recognizer(pair).run(strip))[:, 1:].max() < 0.51


def test_a_line_is_labelled_only_by_the_network_that_does_not_learn_it(project):
    lines = project_material(project, teaching.Plan(), Report()).unreviewed
    assert 0.3 < np.mean([line.learner for line in lines]) < 0.7
    blind = with_bias(load_model(), "", 30)
    guesser = Guesser(lines, [blind, load_model()], Mixture(load_language_model(None)), ScribalHabits(), None, int)
    guesses = guesser.guess()
    assert len(guesses) > 5
    assert {guess.line.learner for guess in guesses} == {0}


def test_imported_text_and_the_text_of_held_out_lines_stay_out_of_a_lesson(project):
    for record, text in zip(lines_of(project)[:12], TRUTH, strict=False):
        Review(project, "editor").decide(record, text)
    material = project_material(project, teaching.Plan(), Report())
    assert (len(material.approved), len(material.held_out)) == (7, 5)
    assert len(material.unreviewed) == len(TRUTH) - 7
    assert not any(line.text for line in material.unreviewed)


def test_a_lesson_takes_the_pages_ahead_and_others_from_all_through():
    names = [str(number) for number in range(100)]
    order = in_lesson_order(names, first=40, lessons=0)
    assert sorted(order) == list(range(100))
    assert {40, 41, 42, 43} <= set(order[:8])
    assert set(order[:8]) != set(in_lesson_order(names, first=40, lessons=1)[:8])


def test_guesses_are_spelt_as_the_approved_lines_are():
    approved = [("قال فى المسئله", "قَالَ فِي المَسْئَلَةِ"), ("فى المسئله إلى الي", "فِي المَسْئَلَةِ إِلَى إِلَى")]
    habits = ScribalHabits(approved)
    assert habits.respell("ثُمَّ في المسئلة الى ڡي 12،") == "ثم فى المسئله الى ڡي 12،"
    assert ScribalHabits([(visual, visual) for _, visual in approved]).respell("ثُمَّ") == "ثُمَّ"


def test_where_the_manuscript_differs_neither_wording_is_taught():
    read = reading(spaced("قال لهم كلا ثم سكث"))
    agrees = Difference(0, 2, "قال لهم", "قالَ لهم", "قال لهم", Verdict.AGREES)
    differs = Difference(2, 3, "كلا", "بلى", "بلى", Verdict.DIFFERS)
    supported = replace(differs, first_word=3, end_word=5, wording="ثم سكت", verdict=Verdict.SUPPORTED)
    first, second = labels(read, [agrees, differs, supported])
    assert (first.text, second.text) == ("قال لهم", "ثم سكت")
    assert first.end * len(read.posteriors) == pytest.approx(read.words[2].first_frame)
    assert second.start * len(read.posteriors) == pytest.approx(read.words[2].end_frame)


def test_a_longer_alphabet_reads_as_before():
    model, strip = load_model(), np.random.default_rng(0).integers(0, 256, (48, 200), np.uint8)
    longer = Recognizer(extended(model, [("بۃ", "بة"), ("ابx", "اب")])).run(strip)
    assert longer.shape[1] == model.codec.size + 2
    assert (longer.argmax(1) == Recognizer(model).run(strip).argmax(1)).all()


@pytest.mark.parametrize(
    ("held_out", "doubt_after", "guard", "outcome"),
    [
        (RateChange(16, 10, -9, -3, 1), 7, 9.5, Outcome.ADOPTED),
        (RateChange(16, 10, -9, -3, 1), 4, 10.5, Outcome.FORGOT),
        (RateChange(16, 15, -4, 2, 0.7), 7, 8, Outcome.ADOPTED),
        (RateChange(16, 16.2, -2, 2, 0.4), 7, 8, Outcome.NO_GAIN),
        (RateChange(16, 16.2, -2, 2, 0.4), 4, 8, Outcome.ADOPTED),
        (RateChange(16, 17, -2, 4, 0.3), 4, 8, Outcome.WORSE),
        (RateChange(85, 74, -15, -7, 1), 4, 8, Outcome.MISMATCH),
        (None, 4, 8, Outcome.ADOPTED),
        (None, 6, 8, Outcome.NO_GAIN),
    ],
)
def test_what_a_new_model_has_to_show(held_out, doubt_after, guard, outcome):
    lesson = Lesson(
        held_out=held_out and Trial(HELD_OUT_LINES, 8, held_out),
        unreviewed=Trial(UNREVIEWED_LINES, 90, RateChange(6, doubt_after, 0, 0, 0), has_truth=False),
        guards=(Trial("guard", 60, RateChange(8, guard, 0, 0, 0)),),
        steps=100,
    )
    assert lesson.outcome is outcome
    assert Lesson.from_dict(json.loads(json.dumps(lesson.to_dict()))) == replace(lesson, guards=())


@pytest.mark.parametrize(("after", "outcome"), [(7, Outcome.ADOPTED), (15, Outcome.WORSE)])
def test_one_approved_line_overrules_a_lesson_only_if_it_is_much_worse(after, outcome):
    held_out = Trial("held out", 1, RateChange(5, after, after - 5, after - 5, 0))
    unreviewed = Trial("unreviewed", 400, RateChange(12, 4, -9, -7, 1), has_truth=False)
    assert Lesson(held_out, unreviewed, steps=100).outcome is outcome


def test_fading_vowels_are_restored_to_their_first_number_and_no_further():
    codec = load_model().codec
    fatha = codec.labels["َ"]

    def table(*chances):
        probabilities = np.full((2 * len(chances), codec.size), 1e-9)
        probabilities[::2, fatha] = chances
        probabilities[:, BLANK] = 1 - probabilities[:, fatha]
        return np.log(probabilities)

    (restored,) = SmallSigns(codec, [table(0.9, 0.6, 0.1)]).restored([table(0.7, 0.3, 0.1)])
    assert restored.argmax(1)[::2].tolist() == [fatha, fatha, BLANK]


def test_the_work_clock_runs_slowly_for_a_starved_process(monkeypatch):
    monkeypatch.setattr(work_clock.os, "cpu_count", lambda: 2)
    clock = work_clock.WorkClock(teaching.Plan(), seconds_gone=60)
    monkeypatch.setattr(work_clock.time, "process_time", lambda: 115)
    assert clock.seconds() == pytest.approx(60, abs=1)
    monkeypatch.setattr(work_clock.time, "process_time", lambda: 8)
    assert clock.seconds() == pytest.approx(5)


def test_few_models_are_kept_and_going_back_ends_at_the_chosen_one(project, tmp_path):
    (tmp_path / "chosen").write_bytes(replace(taught(9), name="chosen").to_bytes())
    use_model(project, tmp_path / "chosen")
    for number in range(1, 7):
        adopt(project, taught(number), Counts(30, 0))
    assert len(list((project.path / "models").iterdir())) == KEPT_MODELS + 1
    assert [teaching.go_back(project) for _ in range(3)] == ["taught-5", "taught-4", "chosen"]
    assert not teaching.can_go_back(project)
    adopt(project, taught(7), Counts(30, 0))
    assert len(list((project.path / "models").iterdir())) == 2
    assert project_model(project).name == "taught-7"


@pytest.mark.parametrize(("knows_other_language", "reader_of_persian"), [(False, "athar-arabic"), (True, "taught-1")])
def test_print_and_other_languages_keep_their_models_after_a_lesson(project, knows_other_language, reader_of_persian):
    adopt(project, taught(1, chosen_by_page=True, knows_other_language=knows_other_language), Counts(30, 0))
    reader = project_reader(project)
    assert reader.models[1].name == PRINT
    assert recognise(project, Report()) == len(TRUTH)
    assert {record.reading.model for record in lines_of(project)} == {"taught-1"}
    rng = np.random.default_rng(0)
    written = write_page(PERSIAN * 2, Hand((Font(naskh_font()),), nib=0.12, unsteadiness=0.8), 0.5, rng)
    Image.fromarray(written.pixels).save(project.path.parent / "persian.png")
    import_pages(project, [project.path.parent / "persian.png"], Report())
    recognise(project, Report())
    assert {record.reading.model for record in lines_of(project)[len(TRUTH) :]} == {reader_of_persian}
    assert recognise(project, Report()) == 0


def test_approved_lines_show_whether_another_language_is_learnt():
    arabic = Mixture(load_language_model(None))
    assert not has_other_language(TRUTH, arabic)
    assert has_other_language([*TRUTH[:10], *PERSIAN], arabic)


def test_the_next_lesson_waits_for_more_lines_more_approvals_or_another_model(project):
    assert [teaching.is_due(project, lines, 0) for lines in (9, 10)] == [False, True]
    adopt(project, taught(1), Counts(300, 100))
    due = [teaching.is_due(project, *counts) for counts in ((449, 129), (450, 100), (300, 130))]
    assert due == [False, True, True]
    use_model(project, PRINT)
    assert teaching.is_due(project, 300, 100)
