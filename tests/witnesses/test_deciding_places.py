"""What a decision on a place leaves alone, and what becomes of an entry when the text around it changes."""

import pytest
from collated import LINES, entries, manuscript, place_at, text_witness
from samples import lines_of

from athar.domain.edition.apparatus_in_arabic import STALE_WARNING
from athar.domain.edition.combined_readings import sources_of_combination
from athar.domain.markup import Kind
from athar.evidence.typed_text.marks_for_typing import retyped
from athar.evidence.variation.find_places import find_places
from athar.evidence.variation.place_types import Departure, FixedSpan, Stretch, WitnessStretch
from athar.workflows import collating
from athar.workflows.collating import Choice, DifferenceKind, Outcome, PlaceFilter, PlaceState, collate, decide_place
from athar.workflows.editing.standard_spelling import standardise_spelling
from athar.workflows.editing.standard_spelling_rules import set_spelling_rule
from athar.workflows.editing.text_editor import edited_text
from athar.workflows.exporting import export
from athar.workflows.marking import Marking
from athar.workflows.report import Report
from athar.workflows.review import Review


@pytest.fixture
def base(tmp_path):
    with manuscript(tmp_path / "Base.athar") as project:
        yield project


@pytest.fixture
def review(base):
    return Review(base, "editor")


def retype(review, old, new):
    edited = edited_text(review.project)
    start = edited.text.index(old)
    Marking(review).apply(retyped(edited, start, start + len(old), new))


def decide(review, lemma, wording, reason=None):
    return decide_place(review, *place_at(review.project, lemma), Choice(wording, reason))


def join_all(review):
    collation = collate(review.project)
    collating.reshape_place(review, collation, [(collation.places[0].start, collation.places[-1].end)])


def queries(project):
    return [mark.value for line in lines_of(project) for mark in line.marks(line.text) if mark.kind is Kind.QUERY]


def test_keeping_and_adopting_leave_the_editor_s_spellings_and_signs(base, review):
    text_witness(base, "ب", ("فريضة", "واجب"), ("مسلم و", "مؤمن و"))
    join_all(review)
    retype(review, "على كل", "عَلى، كلِّ")
    decide(review, "فريضة على كل مسلم", "واجب على كل مؤمن")
    retype(review, "واجب", "واجبٌ")
    decide(review, "فريضة على كل مسلم", "واجب على كل مؤمن")
    assert "واجبٌ عَلى، كلِّ مؤمن" in edited_text(base).text
    assert "،" not in entries(base)[0].split("»")[0]
    decide(review, "فريضة على كل مسلم", "فريضة على كل مسلم")
    text_witness(base, "ج", ("والصلوة", "والصلاة"))
    retype(review, "والصلوة", "والصَّلاة")
    before = edited_text(base).text
    for wording in ("والصلوة", "والصلاة"):
        decide(review, "والصلوة", wording)
    collating.reopen(review, *place_at(base, "والصلوة"))
    assert edited_text(base).text == before and "فريضة عَلى، كلِّ مسلم" in before


def test_a_reason_for_leaving_the_base_becomes_a_query_once_the_base_has_the_reading(base, review, tmp_path):
    text_witness(base, "ب", ("فريضة", "واجب"), ("الشيخ", "الشيخ الامام"), ("تركها", "ضيعها"))
    text_witness(base, "ج", ("فريضة", "واجب"), ("الشيخ", "الشيخ الامام"))
    for lemma, wording, reason in (("", "الامام", "أ"), ("فريضة", "واجب", "ب"), ("تركها", "ضيعها", "ج")):
        decide(review, lemma, wording, reason)
    for number, old, new in ((0, "الشيخ", "الشيخ الامام"), (1, "فريضة", "واجب"), (3, "تركها", "ضيعها")):
        review.decide(lines_of(base)[number], LINES[number].replace(old, new))
    preview = collating.printed_entry(base, *place_at(base, "واجب"), with_misreadings=False)
    assert preview == entries(base)[1] and STALE_WARNING in preview
    assert decide(review, "واجب", None) is Outcome.WITHDRAWN
    collation = collate(base)
    collating.note_places(review, collation, PlaceFilter(state=PlaceState.STALE).places_of(collation))
    assert (entries(base), queries(base)) == (["في (ج): تركها."], ["أ", "ب", "ج"])
    assert edited_text(base).text.count("الامام") == 1
    export(base, "tei", tmp_path / "edition.xml", Report())
    assert (tmp_path / "edition.xml").read_text("utf-8").count("</app>") == 1


def test_typed_changes_wait_for_their_entries_and_an_export_warns_of_them(base, review, tmp_path):
    text_witness(base, "ب", ("فريضة", "واجب"), ("تركها", "ضيعها"))
    retype(review, "فريضة", "واجب")
    retype(review, "عماد", "عمود")
    report = Report()
    export(base, "tei", tmp_path / "edition.xml", report)
    assert any("no entry yet" in warning for warning in report.warnings)
    collation = collate(base)
    collating.note_places(review, collation, PlaceFilter(state=PlaceState.TYPED).places_of(collation))
    assert entries(base) == ["في الأصل: فريضة، والمثبت من (ب).", "في الأصل و(ب): عماد، ولعل الصواب ما أُثبت."]


def test_a_witness_with_quite_other_words_is_not_credited_with_an_omission():
    wordings = ["الصفا تا عند جماعة", "كلام آخر", "إثباتا عند جماعة ونفيا"]
    assert sources_of_combination("إثباتا عند جماعة", wordings) == []
    assert sources_of_combination("قال عمرو", ["قال الشيخ له زيد", "قال له زيد", "قال الشيخ له عمرو"]) == []
    assert sources_of_combination("قال له عمرو", ["قال الشيخ له زيد", "قال له زيد", "قال الشيخ له عمرو"]) == [1, 2]


def test_joined_readings_of_two_witnesses_are_no_conjecture(base, review):
    text_witness(base, "ب", ("فريضة", "واجب"))
    text_witness(base, "ط", ("مسلم و", "مؤمن و"))
    decide(review, "فريضة", "واجب", "للسياق")
    decide(review, "مسلم", "مؤمن", "للرواية")
    join_all(review)
    assert entries(base)[0].endswith("والمثبت ملفّق من (ب، ط). للسياق. للرواية.")
    retype(review, "مؤمن", "عاقل")
    assert "لعل الصواب" in entries(base)[0]


def test_a_misreading_neither_joins_spellings_nor_stands_in_a_wider_reading():
    words = ("مسايل", "التي", "تشتمل", "على", "الصلوة")
    misread = (Departure(0, 3, 0, 3, DifferenceKind.SUBSTITUTION, is_likely=False),)
    misread += (Departure(4, 5, 4, 5, DifferenceKind.SUBSTITUTION),)
    machine = WitnessStretch("ب", ("مسال", "الي", "شتمل", "على", "الزكاة"), b"\1" * 5, misread, ())
    printed = WitnessStretch(
        "ط", ("مسائل", *words[1:]), bytes(5), (Departure(0, 1, 0, 1, DifferenceKind.SPELLING),), ()
    )
    stretch = Stretch(words, bytes(5), (machine, printed), (), is_first=False, is_last=False)
    assert [place.span for place in find_places(stretch, with_slight=True).places] == [(0, 1), (1, 3), (4, 5)]
    (joined,) = find_places(stretch._replace(fixed=(FixedSpan(0, 5),)), with_slight=False).places
    assert joined.readings[0].texts[-1] == "مسايل التي تشتمل على الزكاة"


def test_a_variant_beside_an_ellipsis_is_no_lacuna(base):
    text_witness(base, "ط", ("فريضة", "... سنة"), ("فقد اقام امره", "لقد …"))
    assert [(each.lemma, each.kind) for each in collate(base).variants] == [
        ("فريضة", "substitution"),
        ("فقد", "substitution"),
        ("اقام امره", "lacuna"),
    ]


def test_a_conjecture_keeps_the_division_of_words_that_was_typed(tmp_path):
    with manuscript(tmp_path / "Joined.athar", [each.replace("رحمه الله", "رحمهالله") for each in LINES]) as project:
        text_witness(project, "ب", ("رحمه الله تعالى", "قدس سره"))
        decide(Review(project, "editor"), "رحمهالله تعالى", "رحمه الله سبحانه")
        assert "حامد رحمه الله سبحانه في" in edited_text(project).text


def test_adopted_words_get_standard_spelling_in_the_same_step_once_the_text_has_it(base, review):
    text_witness(base, "ب", ("فريضة", "مسئله"), ("تركها", "اضاعها"), ("بدعاء", "بدعاء الايمه"))
    decide(review, "فريضة", "مسئله")
    assert "مسئله" in edited_text(base).text
    standardise_spelling(review)
    before = edited_text(base).text
    decide(review, "تركها", "اضاعها")
    decide(review, "", "الايمه")
    after = edited_text(base).text
    assert after == before.replace("تركها", "أضاعها").replace("بدعاء", "بدعاء الأئمة")
    assert entries(base)[1:] == ["في الأصل: تركها، والمثبت من (ب).", "زيادة من (ب)."]
    assert not standardise_spelling(review).changes
    step = review.undo_step()
    review.redo(step)
    assert edited_text(base).text == after
    set_spelling_rule(base, "الايمه", "الأيمة")
    standardise_spelling(review)
    assert "الأيمة" in edited_text(base).text
    for _ in range(3):
        review.undo()
    assert edited_text(base).text == before
