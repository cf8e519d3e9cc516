import json

import pytest
import samples
from editions import mark_up
from hypothesis import given
from hypothesis import strategies as st
from samples import lines_of, posteriors, spaced

from athar.domain import Status
from athar.errors import StaleDecisionError
from athar.evidence.search.ink_search import Slots
from athar.evidence.search.spelling_tolerant_pattern import pattern
from athar.workflows.importing import import_pages
from athar.workflows.merging import merge
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from athar.workflows.searching import Searcher, replace_hits
from recognizer.language.letter_folding import letters
from recognizer.text import tidy


@pytest.mark.parametrize(
    ("query", "text", "found", "options"),
    [
        ("الامام", "قال الْإِمَامُ الشافعي", "الْإِمَامُ", {}),
        ("مسألة", "في مسئله", "مسئله", {}),
        ("السماء", "الى السما", "السما", {}),
        ("بيت", "في ٮٮٮ", "ٮٮٮ", {}),
        ("قال زيد", "قال: «زيد»", "قال: «زيد", {}),
        ("123", "سنة ١٢٣", "١٢٣", {}),
        ("[.*", "a [.* b", "[.*", {}),
        ("الامام", "قال الإمام", None, {"exact": True}),
        ("علم", "العلم علمٌ", "علمٌ", {"whole": True}),
    ],
)
def test_text_search(query, text, found, options):
    match = pattern(query, set(text), **options).search(text)
    assert (match and match[0]) == found


@given(st.text("اأءبٮى َـ.\\[^-(1A", min_size=1).map(tidy).filter(bool), st.booleans())
def test_a_text_finds_itself(text, exact):
    assert pattern(text, set(text), exact=exact).search(text)[0]


def test_the_ink_gives_a_word_that_the_reading_missed_but_not_another_word_or_one_across_lines():
    unsure = [*"قال ال", {"ع": 0.8, "غ": 0.2}, *"زا", {"": 0.7, "ل": 0.3}, *"ي"]
    lines = [posteriors(spaced(frames), " اقلعغزيمن") for frames in ("قال الغز", "الي", unsure, "العماني", "")]
    (hit,) = Slots(lines).find("الغزالي")
    assert (hit.line, hit.first_frame, hit.end_frame) == (2, 9, 22) and hit.chance > 0.5
    assert Slots(lines[-1:]).find("الغزالي") == []


def test_phrases_and_broken_words_are_found_across_lines(athar, project):
    mark_up(project)
    for query, line in (("أبو حامد", "l1"), ("والمؤمنون", "l6")):
        first = json.loads(athar("search", project.path, query, "--json").stdout.splitlines()[0])
        assert (first["page"], first["line"], first["score"]) == ("1r", line, 1)
    assert athar("search", project.path, "' OR 1=1 --").stdout == ""
    assert "something to search for" in athar("search", project.path, " ", code=1).stderr


def test_replacing_approves_nothing_and_is_undone_in_one_step(project):
    review, records = Review(project), lines_of(project)
    review.decide(records[0], "زيد بن زيد", Status.DOUBTFUL)
    review.save_draft(records[1], "قال زَيْدٌ")
    review.decide(records[-1], "عن زيد")
    before = [(r.status, r.text, r.draft) for r in lines_of(project)]
    hits = Searcher(project).search("زيد", whole=True)
    assert replace_hits(review, hits[:-1], "عمرو") == 2
    assert [(r.status, r.text, r.draft) for r in lines_of(project)] == [
        (Status.DOUBTFUL, "عمرو بن عمرو", None),
        (Status.UNREVIEWED, records[1].text, "قال عمرو"),
        *before[2:],
    ]
    with pytest.raises(StaleDecisionError):
        replace_hits(review, hits, "بكر")
    review.undo()
    assert [(r.status, r.text, r.draft) for r in lines_of(project)] == before


def test_both_wordings_of_a_line_in_conflict_are_found_and_not_replaced(project, tmp_path):
    before, disputed = lines_of(project)[:2]
    Review(project, "me").decide(before, "حدثنا سفيان")
    project.save_copy(tmp_path / "Theirs.athar", Report())
    Review(project, "me").decide(disputed, "قال جعفر كذا")
    with Project(tmp_path / "Theirs.athar") as theirs:
        Review(theirs, "you").decide(lines_of(theirs)[1], "روى ثعلبة كذا")
    merge(project, tmp_path / "Theirs.athar", Report())

    def search(query):
        return Searcher(project).search(query, exact=True)

    hits = search("جعفر") + search("ثعلبة")
    assert [(hit.line, hit.text[slice(*hit.span)]) for hit in hits] == [("l2", "جعفر"), ("l2", "ثعلبة")]
    assert [hit.rival for hit in hits] == ["me", "you"]
    assert [hit.line for hit in search("كذا") + search("سفيان روى") + search("سفيان")] == ["l2", "l1", "l1"]
    assert replace_hits(Review(project), hits, "بكر") == 0


def test_ink_search_halves_the_misses_on_a_real_manuscript(milal):
    truth, searcher = {r.line.id: letters(r.transcripts[-1].text) for r in lines_of(milal)}, Searcher(milal)
    missed = missed_by_text = right = given = 0
    for word in sorted({word for text in truth.values() for word in text.split() if len(word) >= 5})[::2]:
        hits, wanted = searcher.search(word), {line for line, text in truth.items() if word in text}
        found = {hit.line_id for hit in hits}
        missed, right, given = missed + len(wanted - found), right + len(wanted & found), given + len(found)
        missed_by_text += len(wanted - {hit.line_id for hit in hits if hit.span})
    assert missed <= 0.5 * missed_by_text and right >= 0.8 * given, (missed / missed_by_text, right / given)


@pytest.mark.parametrize(("query", "found"), [("ﷺ", ["ﷺ"]), ("ۥ", []), ("ماء", ["ما", "ماء"])])
def test_signs_and_a_final_hamza(empty, tmp_path, query, found):
    import_pages(empty, [samples.page(tmp_path / "a.xml", samples.line("l", "ما قال ﷺ مال ماء"))], Report())
    assert [hit.text[slice(*hit.span)] for hit in Searcher(empty).search(query)] == found
