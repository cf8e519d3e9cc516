"""Aligning and collating with texts that repeat themselves or are very long."""

import random
import time
import tracemalloc

import pytest
from samples import lines_of

from athar.evidence.text_comparison.collation import differences
from athar.workflows.aligning import align
from athar.workflows.collating import Witness, collate
from athar.workflows.demo import demo_text
from athar.workflows.report import Report
from athar.workflows.review import Review

TRUTH = [line for page in demo_text() for line in page]
WORDS = " ".join(TRUTH).split()


def invented_words(count, seed=0):
    rng = random.Random(seed)
    vocabulary = ["".join(rng.choices("بجدرسصطعفكلمنهو", k=rng.randint(3, 6))) for _ in range(3000)]
    return rng.choices(vocabulary, k=count)


def with_slips(words, places):
    return ["سفرجل" if number in places else word for number, word in enumerate(words)]


REPEATING = {
    "twice": WORDS * 2,
    "thirty times": WORDS * 30,
    "its first half twice": WORDS[: len(WORDS) // 2] + WORDS,
    "with other text between": WORDS + invented_words(500) + WORDS,
    "first as a poor copy": with_slips(WORDS, range(5, len(WORDS), 6)) + WORDS,
}


@pytest.mark.parametrize("kind", REPEATING)
def test_a_text_that_repeats_is_aligned_and_collated(project, tmp_path, kind):
    path = tmp_path / "a.txt"
    path.write_text(" ".join(REPEATING[kind]), "utf-8")
    align(project, path, Report())
    assert [record.transcripts[-1].text for record in lines_of(project) if record.transcripts] == TRUTH
    for record, text in zip(lines_of(project), TRUTH, strict=True):
        Review(project).decide(record, text.replace("الركائب", "المراكب"))
    collation = collate(project, [Witness("ب", str(path))], Report())
    assert [(variant.lemma, variant.reading) for variant in collation.variants] == [("المراكب", "الركائب")]
    assert collation.compared == {"ب": (0, len(WORDS))}


def test_collation_keeps_to_one_copy_though_each_is_better_in_one_half():
    ours = invented_words(1000)
    theirs = with_slips(ours, {600, 700, 800}) + with_slips(ours, {100, 200})
    found, _ = differences(ours, theirs)
    assert [each.theirs for each in found] == [(1100, 1101), (1200, 1201)]


class TimingReport(Report):
    def __init__(self):
        super().__init__()
        self.times = [time.process_time()]

    def stop_if_cancelled(self):
        self.times.append(time.process_time())


def collating(project, path, report):
    assert collate(project, [Witness("ب", str(path))], report).compared


def aligning(project, path, report):
    assert align(project, path, report).placed == len(TRUTH)


def long_text(folder, words):
    path = folder / "long.txt"
    path.write_text(" ".join(invented_words(words) + WORDS), "utf-8")
    return path


@pytest.mark.parametrize("job", [collating, aligning])
def test_a_long_text_does_not_keep_cancel_waiting(project, tmp_path, job):
    path = long_text(tmp_path, 500_000)
    report = TimingReport()
    job(project, path, report)
    report.stop_if_cancelled()
    longest = max(later - earlier for earlier, later in zip(report.times, report.times[1:], strict=False))
    # A share of the whole job, so that the speed of the computer does not matter.
    assert longest < 0.3 * (report.times[-1] - report.times[0])


@pytest.mark.parametrize("job", [collating, aligning])
def test_a_long_text_takes_a_few_times_its_size_in_memory(project, tmp_path, job):
    path = long_text(tmp_path, 400_000)
    tracemalloc.start()
    try:
        job(project, path, Report())
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * path.stat().st_size
