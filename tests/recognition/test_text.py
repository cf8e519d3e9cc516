import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st
from samples import DATED

from athar.domain.word_correspondence import attach, changed_words, word_spans
from athar.formats.files import decode
from athar.gui.widgets.text_direction_and_highlights import from_qt, to_qt
from athar.workflows.models.installed import load_model
from recognizer.direction import Direction, permutation, reorder
from recognizer.scoring.error_rates import error_rates
from recognizer.synthesis.spelling_variation import by_shape
from recognizer.text import fold, tidy

WORDS = st.lists(st.sampled_from(["سنة", "مُحَمَّد", "١٢٣٤", "12", "(ص", "3)", "1/2", "٣:٤", "-", "في", "،"]), max_size=7)


def test_digits_run_against_an_arabic_line():
    assert reorder(DATED, Direction.RTL) == "سنة ٤٣٢١ (ص 21)"
    assert reorder("page 12 كتاب end", Direction.LTR) == "page 12 باتك end"


@given(WORDS)
def test_frame_order_is_display_order_from_the_right_and_converts_back(words):
    text = " ".join(["قال", *words])
    frames = reorder(text, Direction.RTL)
    # The library neither keeps marks behind their letters nor leaves brackets unmirrored.
    unmirrored = str.maketrans("()", "))", "َُّ")
    assert frames[::-1].translate(unmirrored) == get_display(text, base_dir="R").translate(unmirrored)
    assert reorder(frames, Direction.RTL) == text


@given(st.text(max_size=20), st.sampled_from(Direction))
def test_any_text_is_only_permuted(text, direction):
    assert sorted(permutation(text, direction)) == list(range(len(text)))


def test_the_shipped_codec_covers_the_scripts_letters():
    codec = load_model().codec
    for text in ("ءآأؤإئٱ", "مُحَمَّدٌ هٰذَا مِنْ", "ٮڡٯں", "ڢڧ", "پچژگکیڭ", "،؛؟.!«»", DATED):
        assert codec.decode(codec.encode(tidy(text))) == tidy(text)


def test_folding_drops_vowels_hamza_and_conventions():
    assert fold("إِلَى  المدينـة، ٮاب ١٢") == "الي المدينه باب 12"


def test_labels_by_shape():
    assert by_shape("یکی کوچک ۱۴") == "يكى كوچک ١۴"


def test_error_rates():
    rates = error_rates([("كَتب له", "كتب لك")])
    assert rates == {"cer_raw": 28.57, "wer_raw": 100, "cer_letters": 16.67, "wer_letters": 50}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize("text", ["في", "وقال 12", "ثم ان الله تعالى"])
def test_short_text_is_decoded_as_it_was_saved(encoding, text):
    assert decode(text.encode(encoding), "file") == text


@given(st.text("اب 𞸀😀َ", max_size=12), st.integers(0, 12))
def test_qt_offsets_round_trip(text, offset):
    offset = min(offset, len(text))
    assert from_qt(text, to_qt(text, offset)) == offset
    assert to_qt(text, offset) == offset + sum(ord(char) > 0xFFFF for char in text[:offset])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("قال ابو عبدالله رحمه", ["قال", "ابو", "عبدالله", "رحمه"]),
        ("ثم قَالَ أبو عبد الله رحمه", ["قَالَ", "أبو", "عبد الله", "رحمه"]),
        ("قال عبدالله رحمه", ["قال", "", "عبدالله", "رحمه"]),
        ("", ["", "", "", ""]),
    ],
)
def test_words_stay_attached_to_their_ink_through_edits(text, expected):
    assert [text[a:b] for a, b in attach(["قال", "ابو", "عبدالله", "رحمه"], text)] == expected


@given(WORDS, WORDS)
def test_attached_spans_are_ordered_whole_words(entries, words):
    text = " ".join(words)
    edges = [edge for span in attach(entries, text) for edge in span]
    assert edges == sorted(edges)
    assert set(edges) <= {0} | {edge for span in word_spans(text) for edge in span}
    assert attach(words, text) == word_spans(text)


def test_differences_are_whole_words():
    assert changed_words("قال ابن عمر", "قال ابو عمر") == [(4, 7)]
