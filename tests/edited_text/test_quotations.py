"""Quotations of the Qur'an: finding them in a scribe's spelling, taking them, and the sources of other quotations."""

import hashlib
import json

import pytest
from driving import command, press, settle
from hypothesis import given
from hypothesis import strategies as st
from samples import lines_of
from typed_pages import edited, marked, marks_of, pages_of, records_of, typed_over

from athar.domain.edited_text.mark_changes import with_changes
from athar.domain.edited_text.quran_quotation import Verses
from athar.domain.markup import Kind
from athar.evidence.quotations.find_quotations import find_quotations
from athar.evidence.quotations.quran_index import word_key
from athar.gui.text.quotation_sources import SourceChooser
from athar.workflows.editing.text_editor import edited_text
from athar.workflows.library.known_texts import add_to_library
from athar.workflows.marking import Marking, Selected
from athar.workflows.models.installed import shipped_language_model
from athar.workflows.quotations import changes_for_taking, reference_for
from athar.workflows.quotations.quran_text import installed_quran, installed_quran_file
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.text import unvowelled

LINES = (
    "والدليل عليه قوله تعالى وما خلقت الجن",
    "والانس الا ليعبدون وهذا ظاهر عند الجميع",
    "ثم قرا الشيخ وما ارسلناك الا نعمه للعالمين وسكت",
    "وفي الحديث انما الاعمال بالنيات وانما لكل امري ما نوى",
)


def quotations(text, *, unreviewed=False):
    return find_quotations(installed_quran(), shipped_language_model(), text, [(0, len(text))] * unreviewed)


def found(text, **options):
    passages = [quotation.likeliest for quotation in quotations(text, **options)]
    return [(str(passage.verses), text[slice(*passage.span)]) for passage in passages]


def taken(pages, *, adopts=False):
    text = edited(pages)
    (quotation,) = quotations(text.base.text)
    passage = quotation.likeliest
    adopted = passage.departures if adopts else ()
    return with_changes(pages, changes_for_taking(text, passage, vowelled=True, adopted=adopted))


def test_the_installed_text_is_tanzils_unchanged():
    verses = [row for row in installed_quran_file().read_text("utf-8").splitlines() if "|" in row]
    assert len(verses) == 6236
    assert (
        hashlib.sha256("\n".join(verses).encode()).hexdigest()
        == "712c04209174a879f98decd8eb8d19f66a76b76d71de9c47d5a14907a2295bc6"
    )


@pytest.mark.parametrize(
    ("before", "words", "reference"),
    [
        ("وعلى هذا جرى", "ان الصلوه تنهي عن الفحشا والمنكر", "29:45"),
        ("وعلى هذا جرى", "ڡمں ٮعمل مٮڡال ذره خٮرا ٮره", "99:7"),
        ("وعلى هذا جرى", "يايها المدثرقم فانذر و ربك فكبر", "74:1-3"),
        ("وعلى هذا جرى و", "لا يكلف الله نفسا الا وسعها لها ما كسبت", "2:286"),
        ("وعلى هذا جرى", "وتعاونوا على والتقوى ولا تعاونوا على الشر والعدوان", "5:2"),
        ("قال الله تعالى", "وثيابك فطهر", "74:4"),
        ("قال الله تعالى", "الحمد لله رب العالمين", "1:2"),
        ("وفي سورة الصف", "ليظهره على الدين كله ولو كره المشركون", "61:9"),
        ("بسم الله الرحمن الرحيم", "انا اعطيناك الكوثر فصل لربك وانحر", "108:1-2"),
    ],
)
def test_a_quotation_is_found_as_a_scribe_writes_it(before, words, reference):
    text = f"{before} {words} فتامل هذا الموضع".replace("جرى و ", "جرى و")
    assert found(text) == [(reference, words)]


@pytest.mark.parametrize(
    "text",
    [
        "بسم الله الرحمن الرحيم الحمد لله رب العالمين وصلى الله على سيدنا محمد",
        "واشهد ان لا اله الا الله وحده لا شريك له له الملك وله الحمد وهو على كل شي قدير",
        "تم الكتاب وحسبنا الله ونعم الوكيل ولا حول ولا قوة الا بالله العلي العظيم",
        "وقد قال الله تعالى في ذلك ما يكفي فان لم يكن من اهل الكتاب فلا شي عليه",
        "",
        "12 ء — abc ﷺ 𐤀",
    ],
)
def test_formulas_and_common_phrases_are_no_quotations(text):
    assert found(text) == []


def test_misread_text_is_forgiven_more():
    text = "ومما ذكره ولا تفف ما لبس لك بة علم ان السمغ والبصن والفواد ثم رجع"
    assert [reference for reference, _ in found(text, unreviewed=True)] == ["17:36"]


def test_the_neighbours_choose_among_verses_with_the_same_words_and_the_others_are_offered():
    refrain = "قوله تعالى فباي الا ربكما تكذبان"
    (alone,) = quotations(refrain)
    assert (len(alone.passages), str(alone.likeliest.verses), alone.is_sure) == (31, "55:13", False)
    first, second = quotations(f"قوله تعالى حور مقصورات في الخيام اي محبوسات واما {refrain}")
    assert first.is_sure
    assert str(second.likeliest.verses) in ("55:71", "55:73")


def test_a_departure_is_kept_as_a_variant_or_corrected_with_a_note():
    pages = pages_of(
        ["قال تعالى وتعاونوا على والتقوى", "ولا تعاونوا على الشر والعدوان واتقوا يا قوم الله ان الله شديد العقاب"]
    )
    kept = taken(pages)
    assert unvowelled(edited(kept).text).count("الشر") == 1
    variants = [mark for record in records_of(kept) for mark in record.marks(record.text) if mark.kind is Kind.VARIANT]
    assert [(mark.words, unvowelled(mark.value)) for mark in variants] == [
        ("", "البر"),
        ("الشر", "الإثم"),
        ("يا قوم", ""),
    ]
    assert {mark.citation.location for mark in variants} == {"5:2"}

    adopted = taken(kept, adopts=True)
    verse = "وتعاونوا على البر والتقوى ولا تعاونوا على الإثم والعدوان واتقوا الله إن الله شديد العقاب"
    assert unvowelled(edited(adopted).text) == f"قال تعالى {verse}"
    others = [(kind, words) for kind, words, _ in marks_of(adopted) if kind not in (Kind.NORMALISATION, Kind.QURAN)]
    assert others == [(Kind.SUPPLIED, ""), (Kind.CORRECTION, "الشر"), (Kind.SURPLUS, "يا قوم")]
    assert marks_of(taken(adopted, adopts=True)) == marks_of(adopted)


@pytest.mark.parametrize(
    ("text", "scribal", "corrected"),
    [
        ("قال تعالى وما منع الناس ان يومنوا اذا جأهم الهدى", "اذا جأهم", "اذ جاءهم"),
        ("قال تعالى انطرني الى يوم يبعثون قال فانك من المنظرين الى يوم الوقت المعلوم", "انطرني", "أنظرني"),
    ],
)
def test_a_correction_of_several_words_or_of_the_first_gets_the_qurans_vowels(text, scribal, corrected):
    pages = taken(marked(pages_of([text]), Kind.CORRECTION, scribal, corrected))
    words = edited(pages).text.split()
    assert all(unvowelled(word) != word for word in words[2:]) and len(words) == len(text.split())
    assert [words for kind, words, _ in marks_of(pages) if kind is Kind.CORRECTION] == [scribal]


def test_the_editors_own_words_and_signs_stand_and_only_spellings_give_way():
    pages = pages_of(["قال تعالى وما ارسلناك الا نعمه للعالمين"])
    pages = marked(pages, Kind.CORRECTION, "نعمه", "رحمة")
    pages = typed_over(pages, "ارسلناك", "أرسلناك،")
    pages = taken(pages)
    assert unvowelled(edited(pages).text) == "قال تعالى وما أرسلناك، إلا رحمة للعالمين"
    assert all(unvowelled(word) != word for word in edited(pages).text.split()[2:])
    assert [words for kind, words, _ in marks_of(pages) if kind in (Kind.CORRECTION, Kind.VARIANT)] == ["نعمه"]


@given(st.integers(0, 77_000), st.integers(0, 11), st.integers(1, 11), st.sampled_from(["", "زيد", "{} زيد", "و{}"]))
def test_whatever_the_scribe_does_to_a_passage_taking_it_gives_the_qurans_words(first, slip_at, line_end, slip):
    quran = installed_quran()
    words = quran.keys[first : first + 12]
    words[slip_at] = slip.format(words[slip_at])
    pages = pages_of([" ".join(" ".join(part).split()) for part in (words[:line_end], words[line_end:])], 1)
    text = edited(pages)
    for quotation in quotations(text.base.text):
        passage = quotation.likeliest
        changes = changes_for_taking(text, passage, vowelled=True, adopted=passage.departures)
        after = edited(with_changes(pages, changes))
        assert after.base.text == text.base.text
        assert " ".join(each.vowelled for each in passage.words if each.vowelled) in after.text
        for each in passage.words:
            assert each.departs or word_key(each.scribal) == word_key(each.vowelled)


@given(st.integers(1, 114), st.integers(1, 200), st.integers(0, 3))
def test_an_arabic_reference_reads_back(sura, first, more):
    verses = Verses(sura, first, first + more)
    assert Verses.from_arabic(verses.in_arabic) == verses


@pytest.fixture
def quoting(project):
    for record, text in zip(lines_of(project), LINES, strict=False):
        Review(project).decide(record, text)
    return project


def listed(athar, project):
    return [json.loads(row) for row in athar("quotations", project.path).stdout.splitlines()]


def test_the_command_lists_each_lines_part_and_prefers_the_editor_and_the_library(athar, quoting, tmp_path):
    page = quoting.pages()[0].name
    first, second, third, *_ = lines_of(quoting)
    assert listed(athar, quoting)[:2] == [
        {"page": page, "line": first.line.name, "text": "وما خلقت الجن", "reference": "51:56"},
        {"page": page, "line": second.line.name, "text": "والانس الا ليعبدون", "reference": "51:56"},
    ]
    Marking(Review(quoting)).add(Kind.QURAN, [Selected(third, 13, 24)], detail="سورة الإسراء، الآية 105")
    tanzil = tmp_path / "quran.txt"
    tanzil.write_text("51|1|والذاريات ذروا\n51|57|وما خلقت الجن والإنس إلا ليعبدون\n", "utf-8")
    translation = tmp_path / "translation.txt"
    translation.write_text("51|56|I created them only to worship Me\n", "utf-8")
    add_to_library(quoting, [tanzil, translation], Report())
    assert [row["reference"] for row in listed(athar, quoting)] == ["51:57", "51:57", "17:105"]


@pytest.fixture
def with_hadith(quoting, tmp_path):
    book = tmp_path / "الصحيح.txt"
    book.write_text("سمعت رسول الله يقول إنما الأعمال بالنيات وإنما لكل امرئ ما نوى فمن كانت هجرته", "utf-8")
    add_to_library(quoting, [book], Report())
    return quoting


def test_references_are_proposed_for_words_marked_by_hand(with_hadith):
    assert reference_for(with_hadith, Kind.QURAN, "الصمد") == ["سورة الإخلاص، الآية 2"]
    assert reference_for(with_hadith, Kind.QURAN, "حدثنا سفيان عن الزهري") == []
    (source,) = reference_for(with_hadith, Kind.HADITH, "انما الاعمال بالنيات وانما لكل امري ما نوى")
    assert source.startswith("الصحيح")
    for kind in (Kind.QURAN, Kind.QUOTATION, Kind.PERSON):
        assert reference_for(with_hadith, kind, " ") == []


def test_quotations_are_taken_dismissed_and_undone_by_keys(window, with_hadith, qtbot):
    def keys(*shortcuts):
        for shortcut in shortcuts:
            press(shortcut)
            qtbot.wait(1)
            settle(qtbot, window)

    def references():
        return [placed.mark.detail for placed in edited_text(with_hadith).base.marks() if placed.mark.detail]

    window.open_project(with_hadith.path)
    keys("Ctrl+Shift+E", "Ctrl+Home", "F8")
    screen = window.opened.text
    tool = screen.quotations
    assert str(tool.panel.passage.verses) == "51:56"
    keys("Ctrl+F8")
    assert not tool.panel.isVisible()
    assert len(tool.proposals.undecided) == 1
    keys("F8", "Ctrl+F9", "F9")
    assert "إلا رحمة للعالمين" in unvowelled(screen.box.toPlainText())
    assert (references(), tool.proposals.undecided) == (["سورة الأنبياء، الآية 107"], [])
    keys("Ctrl+Z", "Ctrl+Z")
    assert (references(), len(tool.proposals.undecided)) == ([], 2)

    command(window, "Take the references of all").trigger()
    settle(qtbot, window)
    qtbot.waitUntil(lambda: len(tool.proposals.undecided) == 1)
    assert (references(), len(tool.proposals.undecided)) == (["سورة الذاريات، الآية 56"], 1)

    start = screen.state.edited.text.index("انما الاعمال")
    screen.state.select(start, screen.state.edited.text.index("نوى") + 3)
    keys("Ctrl+Shift+F8")
    screen.findChild(SourceChooser).hadith.click()
    assert references()[-1].startswith("الصحيح")
