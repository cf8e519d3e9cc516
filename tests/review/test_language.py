import itertools
import json
import math
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from samples import DATED, frames_of, lines_of, reading, spaced

from athar.domain import (
    LibrarySource,
    Line,
    LineRecord,
    Match,
    Page,
    PageRecord,
    Parallel,
    ParallelState,
    Proposal,
    Reason,
    Source,
)
from athar.evidence.suggestions.apply_to_edited_text import with_suggestion
from athar.evidence.suggestions.rejected_changes import without_rejected_changes
from athar.evidence.suggestions.suggester import OWN_MODEL, Suggester
from athar.evidence.suggestions.words_in_text import WordsInText
from athar.formats.exports import json_lines
from athar.store import changes
from athar.workflows.counsel import Counsel
from athar.workflows.demo import demo_text
from athar.workflows.models.build_and_choose_language_model import build_language_model, load_language_model
from athar.workflows.models.installed import RESOURCES, load_model
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.calibration import fit, predict
from recognizer.direction import Direction, reorder
from recognizer.errors import ModelError
from recognizer.language.letter_folding import InkSpelling, letters
from recognizer.text import tidy

CORPUS = RESOURCES / "demo" / "muqaddima.txt"


@pytest.fixture
def suggester():
    return Suggester(load_language_model(None))


def advise(suggester, *parts):
    return suggester.advise("", reading(frames_of(*parts)))


def built(tmp_path, text, **options):
    (tmp_path / "corpus.txt").write_text(text, "utf-8")
    build_language_model([tmp_path / "corpus.txt"], tmp_path / "نموذج.arpa", Report(), **options)
    return load_language_model(tmp_path / "نموذج.arpa")


def state_after(model, text):
    state = model.start()
    for letter in text:
        state = model.step(state, letter)[1]
    return state


@pytest.mark.parametrize("options", [{}, {"most_ngrams": 600}, {"order": 2}])
def test_an_estimated_model_is_a_distribution_in_every_context(tmp_path, options):
    model = built(tmp_path, CORPUS.read_text("utf-8"), **options)
    alphabet = set(letters(CORPUS.read_text("utf-8")))
    for context in ("", "ال", "في الاس", "والقرون", "ظظغ"):
        assert sum(model.step(state_after(model, context), c)[0] for c in alphabet) == pytest.approx(1, abs=2e-3)
    rows = sum(row.count("\t") > 0 for row in (tmp_path / "نموذج.arpa").read_text("utf-8").splitlines())
    assert rows <= options.get("most_ngrams", math.inf) + 3


def test_kneser_ney_by_hand(tmp_path):
    # The ring "اب اب ام ": after ا come ب twice and م once; ب follows one letter, of five kinds of pair.
    model = built(tmp_path, "أَبٌ، اب 12 ام", order=2)
    lower = (1 - 0.5) / 5 + (0.5 * 3 + 1.0) / 5 / 4
    assert model.step(state_after(model, "ا"), "ب")[0] == pytest.approx((2 - 1.0) / 3 + 1.5 / 3 * lower, rel=1e-3)


def test_tei_and_markdown_give_the_model_that_their_plain_text_does(athar, tmp_path):
    sources = {
        "plain.txt": "قال الشيخ رحمه الله",
        "book": "######OpenITI#\n#META# 020.BookTITLE :: عنوان\n#META#Header#End#\n"
        "# قال الشيخ ms1\n~~رحمه PageV01P001 الله",
        "tei.xml": "<TEI><teiHeader>عنوان</teiHeader>"
        "<text><p>قال الش<lb break='no'/>يخ<note>حاشية</note> رحمه</p><p>الله</p></text></TEI>",
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text, "utf-8")
        athar("lm", "build", tmp_path / name, "-o", tmp_path / f"{name}.arpa")
    assert len({path.read_bytes() for path in tmp_path.glob("*.arpa")}) == 1


def test_a_foreign_arpa_with_its_own_space_and_unfolded_letters(tmp_path):
    rows = ["-9\t<unk>", "-99\t<s>", "-1\t</s>", "-1\t▁", "-2\tا", "-0.5\tأ"]
    (tmp_path / "m").write_text(
        "\\data\\\nngram 1=6\nngram 2=1\n\n\\1-grams:\n" + "\n".join(rows) + "\n\n\\2-grams:\n-0.1\tأ ▁\n\n\\end\\\n",
        "utf-8",
    )
    model = load_language_model(tmp_path / "m")
    assert model.step(state_after(model, "ا"), " ")[0] == pytest.approx(10**-0.1)


@pytest.mark.parametrize("kind", ["empty", "garbage", "cut arpa", "cut binary", "order"])
def test_a_model_that_cannot_be_loaded_says_why(tmp_path, kind):
    build_language_model([CORPUS], path := tmp_path / "model", Report(), order=8 if kind == "order" else 3)
    whole = {"cut binary": RESOURCES / "models" / "classical-arabic.klm"}.get(kind, path).read_bytes()
    path.write_bytes(
        {"empty": b"", "garbage": bytes(range(256)) * 9, "order": whole}.get(kind, whole[: len(whole) // 2])
    )
    with pytest.raises(ModelError, match={"empty": "is empty", "order": "order 8.*--order 6"}.get(kind, "damaged")):
        load_language_model(path)


def test_a_corpus_without_a_letter_of_the_codec_is_refused(athar, tmp_path):
    (tmp_path / "latin.txt").write_text("only Latin 123")
    assert "no letter" in athar("lm", "build", tmp_path / "latin.txt", "-o", tmp_path / "m", code=1).stderr
    assert not (tmp_path / "m").exists()


def test_review_goes_on_when_the_projects_model_is_lost(athar, project, tmp_path):
    build_language_model([CORPUS], tmp_path / "mine.arpa", Report())
    athar("lm", "use", project.path, tmp_path / "mine.arpa")
    assert Counsel.of(project, Report()).suggester.general.name == "mine"
    next(project.path.glob("models/*.lm")).write_bytes(b"")
    result = athar("export", project.path, "--format", "jsonl", "-o", tmp_path / "e.jsonl")
    assert "goes on without" in result.stderr
    rows = [json.loads(row) for row in (tmp_path / "e.jsonl").read_text("utf-8").splitlines()]
    assert {row["suggestion"] for row in rows} == {None}
    assert {choice["source"] for row in rows for word in row["words"] for choice in word["alternatives"]} == {"visual"}
    athar("check", project.path, code=1)


def test_a_dot_confusion_is_suggested_and_the_visual_reading_stays(suggester):
    advice = advise(suggester, "قال رسول الله صلى الله عل", {"ب": 0.8, "ي": 0.2}, "ه وسلم")
    (entry,) = [entry for entry in advice.entries if entry.suggested is not None]
    assert (entry.text, entry.suggested, entry.choices[0].source) == ("علبه", "عليه", Source.LANGUAGE)
    assert entry.confidence < 0.5 < min(other.confidence for other in advice.entries if other is not entry)
    assert advice.model == "classical-arabic"


def test_splits_joins_and_strays_are_offered(suggester):
    maybe_space = {"": 0.7, " ": 0.3}
    assert advise(suggester, "حدثنا محمد", maybe_space, "بن اسماعيل").entries[1].choices[0].text == "محمد بن"
    entries = advise(suggester, "في كتاب ال", {" ": 0.7, "": 0.3}, "صلاة وغيره").entries
    assert (entries[2].text, entries[2].choices[0].text) == ("ال صلاة", "الصلاة")
    assert advise(suggester, "صلى الله ", {"ظ": 0.6, "": 0.4}, " عليه وسلم").text == "صلى الله عليه وسلم"


def test_the_gate_leaves_alone_what_the_ink_is_sure_of(suggester):
    advice = advise(suggester, "صلى الله عل", {"ب": 0.9999, "ي": 0.0001}, "ه وسلم")
    assert [(entry.suggested, entry.choices) for entry in advice.entries] == [(None, ())] * 4


def test_vowels_hamza_undotted_letters_and_numbers_survive(suggester):
    advice = advise(suggester, "عَنْ أٮى هُرَيْ", {"ز": 0.7, "ر": 0.3}, "َة، ڡال ", reorder(DATED, Direction.RTL))
    assert advice.text == f"عَنْ أٮى هُرَيْرَة، ڡال {DATED}"


@given(st.text("أابٮيىةه َّ،ء1", max_size=10).map(tidy), st.text("ابتيه ", max_size=10))
def test_respelling_gives_the_wanted_letters_and_changes_nothing_else(visual, wanted):
    spelling, wanted = InkSpelling(visual, {}), " ".join(wanted.split())
    assert letters(spelling.respell(wanted, pointed=True)) == wanted
    assert spelling.respell(wanted).count("،") == visual.count("،")
    # A vowel at the start of a word stands on no letter, and is dropped.
    if all(letters(word) and not unicodedata.combining(word[0]) for word in visual.split()):
        assert spelling.respell(letters(visual)) == visual


def random_parallel(read, rng):
    """One of the line's own alternatives, with some words left out, added or changed."""
    words = []
    for word in read.alternatives[rng.integers(len(read.alternatives))].text.split():
        other = "".join(rng.choice(list("البيم"), rng.integers(1, 4)))
        words += [[word], [word], [], [other], [word, other], [word + other[0]]][rng.integers(6)]
    source = LibrarySource(1, "", "كتاب", "", "book", "origin", "", 1, 1)
    return Parallel(ParallelState.UNIQUE, Reason.BY_ITSELF, (Match(source, "p. 1", " ".join(words), "", ""),))


def assert_proposal_keeps_the_contract(row):
    words = row["proposal"]["words"]
    assert " ".join(word["text"] for word in words).split() == row["proposal"]["text"].split()
    assert (
        row["proposal"]["text"]
        == tidy(row["proposal"]["text"])
        == (row["suggestion"] or {"text": row["visual"]})["text"]
    )
    for word, visual in zip(words, row["words"], strict=True):
        texts = [word["text"], *(choice["text"] for choice in word["alternatives"])]
        assert len(set(texts)) == len(texts) <= 6
        assert all(len(text.split()) <= 3 and text == tidy(text) for text in texts)
        assert 0 <= word["confidence"] <= 1 and isinstance(word["doubtful"], bool)
        assert {each["source"] for each in (word, *word["alternatives"])} <= {"visual", "language", "parallel"}
        assert (word["source"] == "visual") == (word["text"] == visual["text"])
        assert word["source"] == "visual" or {"text": visual["text"], "source": "visual"} in word["alternatives"]


@given(st.integers(0, 10**6), st.booleans(), st.booleans())
def test_any_posteriors_give_advice_that_keeps_the_contract(seed, with_model, with_parallel):
    symbols, rng = ["", " ", *"البٮم1،َ"], np.random.default_rng(seed)
    frames = [
        dict(zip(symbols, row, strict=True))
        for row in rng.dirichlet(np.full(len(symbols), 0.08), rng.integers(1, 40)) + 1e-9
    ]
    read = reading(frames)
    counsel = Counsel(load_language_model(None) if with_model else None)
    parallel = random_parallel(read, rng) if with_parallel else None
    record = LineRecord(
        Line("l", ((0, 0), (40, 0), (40, 9))), read, advice=counsel.suggester.advise("", read, parallel)
    )
    row = json.loads(json_lines.write(PageRecord(Page("p", 1, 1, None), (record,))))
    assert_proposal_keeps_the_contract(row)
    proposed = row["proposal"]
    underlined = [proposed["text"][start:end] for start, end in WordsInText(record, proposed["text"]).doubtful_spans()]
    assert not proposed["text"] or underlined == [word["text"] for word in proposed["words"] if word["doubtful"]]
    assert " ".join(entry.text for entry in record.advice.entries) == read.visual
    for entry in record.advice.entries:
        texts = [choice.text for choice in entry.choices]
        assert 0 <= entry.confidence <= 1
        assert len({entry.text, *texts}) == len(texts) + 1 <= 6
        assert all(len(text.split()) <= 3 and text == tidy(text) for text in texts)
    for typed in ("ا", "لم", "ظ", "1", "،"):
        assert all(choice.text.startswith(typed) for choice in counsel.completions(record, typed, len(typed))[1])


def test_a_suggestion_passes_over_words_that_were_edited(suggester):
    advice = advise(suggester, "صلى الله عل", {"ب": 0.8, "ي": 0.2}, "ه وسل", {"ح": 0.7, "م": 0.3})
    assert with_suggestion(advice, "ثم صلى الله عليها وسلح") == "ثم صلى الله عليها وسلم"


def test_typed_letters_constrain_the_completion():
    frames = spaced(
        [
            *"ثم ذكر ",
            {"ا": 0.9, "": 0.1},
            "ل",
            {"ك": 0.9, "ع": 0.1},
            {"ت": 0.9, "ب": 0.1},
            "ا",
            {"ب": 0.9, "د": 0.1},
            *" كله",
        ]
    )
    counsel, record = Counsel(load_language_model(None)), LineRecord(Line("l", ()), reading(frames))

    def first(typed):
        start, choices = counsel.completions(record, f"ثم ذكر {typed} كله", 7 + len(typed))
        assert start == 7
        return choices[0].text

    assert (first("ال"), first("الْع")) == ("الكتاب", "الْعتاب")
    assert first("الث").endswith("اب")


def test_a_name_corrected_once_is_offered_the_next_time_and_forgotten_on_undo(suggester):
    faint = ("قال الامير طغ", {"ز": 0.97, "ر": 0.03}, "لبغا لهم")
    suggester.learn("earlier", "عن طعرلنعا", "عن طُغرلبغا")
    assert advise(suggester, *faint).text == "قال الامير طغرلبغا لهم"
    assert OWN_MODEL in advise(suggester, *faint).model
    # Even where the network is sure of the same mistake.
    assert advise(suggester, "ثم جاء طعرلنعا").entries[-1].choices[0].text == "طُغرلبغا"
    suggester.learn("earlier", "عن طعرلنعا", None)
    assert not advise(suggester, "ثم جاء طعرلنعا").entries[-1].choices
    assert OWN_MODEL not in advise(suggester, *faint).model


@pytest.mark.parametrize("scribe_is_standard", [True, False])
def test_a_model_that_does_harm_on_approved_lines_is_withheld(project, scribe_is_standard):
    phrases = ["صلى الله عليه", "ولا حول ولا قوة الا بالله العظيم", "الرحمن الرحيم", "رب العالمين", "امير المومنين"]
    phrases += ["قال الشيخ", "في صحيح مسلم", "يوم القيامة", "بن ابراهيم", "على كل شي قدير"]
    readings, texts = {}, []
    for record, phrase in zip(lines_of(project), phrases, strict=False):
        before, _, after = phrase.rpartition("ي")
        readings[record.line.id] = reading(spaced([*before, {"ب": 0.7, "ي": 0.3}, *after]), load_model().codec.alphabet)
        texts.append(phrase if scribe_is_standard else f"{before}ب{after}")
    with project.database.writing() as connection:
        changes.add_readings(connection, changes.add_run(connection, load_model()), readings)
    counsel = Counsel.of(project, Report())
    for record, text in zip(lines_of(project), texts[:-1], strict=False):
        Review(project).decide(record, text)
    counsel.catch_up()
    advice = counsel.advised(project.record(project.pages()[0]), len(phrases) - 1).advice
    assert (advice.text, "classical-arabic" in advice.model) == (texts[-1], scribe_is_standard)


def test_a_rejected_change_does_not_come_back_in_another_suggestion(project, suggester):
    advice = advise(suggester, "صلى الله عل", {"ب": 0.8, "ي": 0.2}, "ه وسل", {"ح": 0.7, "م": 0.3})
    record = Review(project).reject(lines_of(project)[0], Proposal(Source.LANGUAGE, "صلى الله عليه وسلح", "model"))
    assert without_rejected_changes(advice, record.rejected).text == "صلى الله علبه وسلم"


def test_most_doubtful_first_visits_every_waiting_line_once(project):
    review, records = Review(project), sorted(lines_of(project), key=lambda record: record.reading.confidence)
    review.decide(records.pop(1), "نص")
    visited = [review.next_waiting(doubtful_first=True)]
    for _ in records:
        visited.append(review.next_waiting(visited[-1], doubtful_first=True))
    assert visited == [record.line.id for record in (*records, records[0])]


def test_calibration_recovers_the_true_odds():
    rng = np.random.default_rng(0)
    truth, examples = {"bias": -1.0, "x": 0.5}, [{"x": x} for x in rng.normal(0, 3, 4000)]
    fitted = fit([(features, rng.random() < predict(truth, features)) for features in examples], {"x": 1.0})
    assert fitted == pytest.approx(truth, abs=0.1)


def test_calibrate_and_the_decoding_diagnosis(athar, project, tmp_path):
    for record, text in zip(lines_of(project), itertools.chain(*demo_text()), strict=True):
        Review(project).decide(record, text)
    athar("export", project.path, "-o", truth := tmp_path / "truth")
    result = json.loads(athar("evaluate", truth, "--decoding", "--plot", tmp_path / "oracle.svg").stdout)["letters"]
    oracle = list(result["oracle"].values())
    assert result["beam"] == oracle[0] > oracle[-1]
    assert oracle == sorted(oracle, reverse=True)
    assert result["language_gated"] < result["greedy"] == json.loads(athar("evaluate", truth).stdout)["cer_letters"]
    assert len(etree.parse(tmp_path / "oracle.svg").find("{*}polyline").get("points").split()) == 25

    athar("calibrate", truth, "-o", tmp_path / "calibrated")
    athar("transcribe", truth, "--model", tmp_path / "calibrated", "--format", "jsonl", "-o", tmp_path / "out")
    rows = [json.loads(row) for path in (tmp_path / "out").iterdir() for row in path.read_text("utf-8").splitlines()]
    assert np.mean([row["confidence"] for row in rows]) == pytest.approx(1 - result["greedy"] / 100, abs=0.01)


def test_a_long_word_of_the_projects_own_can_still_go_on(suggester):
    suggester.learn("earlier", "قال", "قال اولديغندنطولايي")
    assert advise(suggester, "قال اولديغندنطولايين").text == "قال اولديغندنطولايين"
