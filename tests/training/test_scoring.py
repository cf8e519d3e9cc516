import json

import pytest

from recognizer.scoring import indic_ocr_bench

ROWS = [
    {"image_name": "a", "gt": "قَالَ الشيخ", "pred": "قال الشيخ", "language": "Arabic", "font": "x"},
    {"image_name": "b", "gt": "தமிழ் மொழி", "pred": None, "language": "Tamil", "font": "x"},
    {"image_name": "c", "gt": "ab cd", "pred": "ab cd " + "ef " * 30, "language": "Tamil", "font": "y"},
    {"image_name": "d", "gt": "ab cd", "pred": "ab ce", "language": "Tamil", "font": "y"},
]


@pytest.fixture
def score(athar, tmp_path):
    def run(rows, *options, code=0):
        (path := tmp_path / "predictions.json").write_text(json.dumps(rows), "utf-8-sig")
        result = athar("evaluate", path, *options, code=code)
        return result.stderr if code else json.loads(result.stdout)

    return run


def test_figures_with_and_without_vowels_by_any_field(score):
    figures = score(ROWS)
    assert (figures["empty"], figures["overlong"]) == (25, 25)
    assert figures["groups"]["Arabic"]["cer_raw"] == pytest.approx(100 * 2 / 11, abs=0.01)
    assert figures["groups"]["Arabic"]["cer_letters"] == 0
    assert set(score(ROWS, "--by", "font")["groups"]) == {"x", "y"}
    assert score([{"image_name": "a", "gt": "a b c d e", "pred": "a b c d e"}])["bleu"] == 100


def test_the_indic_profile_caps_each_sample_and_counts_empty_and_runaway_ones_apart(score):
    figures = score(ROWS, "--profile", "indic-ocr-bench")
    assert (figures["empty"], figures["runaway"], figures["valid"]["samples"]) == (1, 1, 2)
    assert figures["overall"]["cer"] == pytest.approx(100 * (2 / 11 + 1 + 1 / 5) / 3, abs=0.01)
    assert figures["groups"]["Tamil"] == {"samples": 1, "cer": 20, "wer": 50, "word_accuracy": 50}


@pytest.mark.parametrize(
    ("truth", "reading", "equal"),
    [
        ("क ख।", "क\nख |", True),
        ("“क” — ख", "<b>क</b> - ख", True),
        ("1. क ख", "• क ख", True),
        ("कख गघ", "क खग घ", True),
        ("कख गघ", "कखगघ", False),
        ("A", "a", False),
    ],
)
def test_what_the_indic_profile_forgives(truth, reading, equal):
    normalised, raw = (indic_ocr_bench.score([(truth, reading)], None, normalise=each) for each in (True, False))
    assert (normalised["overall"]["cer"] == 0) is equal
    assert raw["overall"]["cer"] > 0


def test_a_missing_field_is_named(score):
    assert "Prediction 2" in (message := score([ROWS[0], {"image_name": "b", "gt": "x"}], code=1))
    assert "called pred" in message
    assert "called script" in score(ROWS, "--by", "script", code=1)
