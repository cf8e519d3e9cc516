import shutil
import zipfile

import pytest
from samples import DATED, contents, image, line, lines_of, page

from athar.domain import Action, Region, Status
from athar.workflows.importing import import_pages
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.geometry import box

ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v2#">
<Description><MeasurementUnit>mm10</MeasurementUnit>
<sourceImageInformation><fileName>C:\\scans\\Folio.PNG</fileName></sourceImageInformation></Description>
<Tags><OtherTag ID="t" LABEL="MarginTextZone"/></Tags>
<Layout><Page WIDTH="800" HEIGHT="600"><PrintSpace><TextBlock ID="b" TAGREFS="t">
<TextLine ID="1" HPOS="20" VPOS="20" WIDTH="400.0" HEIGHT="80" BASELINE="90"><String CONTENT="قال"/><SP/>
<String CONTENT="الشيخ"/></TextLine></TextBlock></PrintSpace></Page></Layout></alto>"""


def bring(project, *paths, **options):
    report = Report()
    import_pages(project, paths, report, **options)
    return report


def names(project):
    return [item.name for item in project.pages()]


def test_alto_in_other_units_is_scaled_to_its_image(empty, tmp_path):
    (tmp_path / "folio.xml").write_text(ALTO, "utf-8")
    image(tmp_path / "folio.png")
    assert not bring(empty, tmp_path).failures
    (record,) = lines_of(empty)
    assert (record.line.name, record.line.polygon, record.line.region) == ("1", box(10, 10, 210, 50), Region.MARGIN)
    assert (record.text, record.status) == ("قال الشيخ", Status.UNREVIEWED)


def test_importing_twice_or_from_a_moved_folder_adds_nothing(empty, tmp_path):
    page(tmp_path / "in" / "a.xml", line("l1", DATED))
    bring(empty, tmp_path / "in", approved=True)
    before = lines_of(empty)
    shutil.move(tmp_path / "in", tmp_path / "moved")
    report = bring(empty, tmp_path / "moved", tmp_path / "moved" / "a.xml", approved=True)
    bring(empty, tmp_path / "moved" / "a.png")
    assert (names(empty), lines_of(empty), report.warnings) == (["a"], before, [])


@pytest.mark.parametrize("together", [True, False])
def test_pages_with_one_file_name_do_not_collide(empty, tmp_path, together):
    first = page(tmp_path / "vol1" / "001.xml", line("l1", "اول"), shade=200)
    second = page(tmp_path / "vol2" / "001.xml", line("l1", "ثان"), shade=210)
    for batch in [[first, second]] if together else [[first], [second]]:
        bring(empty, *batch)
    bring(empty, second)
    bring(empty, first, second)
    assert names(empty) == ["vol1-001" if together else "001", "vol2-001"]
    assert [[text.text for text in record.transcripts] for record in lines_of(empty)] == [["اول"], ["ثان"]]


def test_pages_sort_as_people_number_them(empty, tmp_path):
    for name in ("ص ١٠", "ص ٢", "ص 1"):
        image(tmp_path / "in" / f"{name}.JPG")
    bring(empty, tmp_path / "in")
    assert names(empty) == ["ص 1", "ص ٢", "ص ١٠"]


def test_a_transkribus_zip(empty, tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(page(tmp_path / "folio.xml", line("l1", "نص")), "1/book/page/folio.xml")
        archive.write(tmp_path / "folio.png", "1/book/folio.png")
        archive.writestr("1/book/alto/folio.xml", ALTO)
        archive.writestr("1/book/mets.xml", "<mets/>")
        archive.writestr("__MACOSX/1/._folio.xml", "\0")
        archive.writestr("../../escaped.txt", "")
    report = bring(empty, tmp_path / "export.zip")
    assert (names(empty), [record.text for record in lines_of(empty)], report.failures) == (["folio"], ["نص"], [])
    assert len(report.warnings) == 1


def test_line_images_with_and_without_their_text(empty, tmp_path):
    image(tmp_path / "in" / "a.png")
    image(tmp_path / "in" / "b.png")
    (tmp_path / "in" / "A.GT.TXT").write_bytes(f"{DATED}\r\n".encode("utf-16"))
    bring(empty, tmp_path / "in", lines=True)
    assert [(record.line.name, record.text) for record in lines_of(empty)] == [("l1", DATED), ("l1", "")]


def test_unusable_and_doubled_lines_are_kept_and_named(empty, tmp_path):
    lines = (
        line("a", "بلا شكل", points=""),
        line("b", "خارج", points="900,9 990,9 990,50"),
        line("c"),
        line("c", top=90),
    )
    report = bring(empty, page(tmp_path / "p.xml", *lines))
    assert [(r.line.name, r.text, bool(r.line.polygon)) for r in lines_of(empty)] == [
        ("a", "بلا شكل", False),
        ("b", "خارج", False),
        ("c", "", True),
        ("c_4", "", True),
    ]
    assert (len(report.warnings), report.failures) == (3, [])


def test_a_missing_image_is_named_and_can_come_later(empty, tmp_path):
    path = page(tmp_path / "p.xml", line("l1", "نص"), picture="scan.png", shade=None)
    assert "scan.png" in bring(empty, path).failures[0]
    Review(empty).decide(lines_of(empty)[0], "قرار")
    image(tmp_path / "scan.png")
    assert not bring(empty, path).failures
    assert [record.text for record in lines_of(empty)] == ["قرار"]
    assert empty.image(empty.pages()[0]).shape == (300, 400)


def test_xml_finds_the_image_that_was_imported_before_it(empty, tmp_path):
    bring(empty, image(tmp_path / "scans" / "deep" / "p.png"))
    assert not bring(empty, page(tmp_path / "xml" / "p.xml", line("l1"), size=(800, 600), shade=None)).failures
    assert [record.line.polygon for record in lines_of(empty)] == [box(5, 5, 195, 25)]


def test_approved_skips_empty_and_machine_text(empty, tmp_path):
    lines = (line("a", "نص"), line("b", top=60), line("c", "الة", top=110, attributes='conf="0.8"'))
    report = bring(empty, page(tmp_path / "p.xml", *lines), approved=True, reviewer="editor")
    assert [record.status for record in lines_of(empty)] == [Status.APPROVED, Status.UNREVIEWED, Status.UNREVIEWED]
    assert "machine" in report.warnings[0]


def test_changed_text_is_new_evidence_and_never_overrides_a_person(empty, tmp_path):
    bring(empty, page(tmp_path / "p.xml", line("a", "قديم"), line("b", "باق", top=60)))
    Review(empty).decide(lines_of(empty)[0], "قرار")
    report = bring(empty, page(tmp_path / "p.xml", line("n", top=120), line("a", "جديد")), approved=True)
    assert [record.line.name for record in lines_of(empty)] == ["n", "a", "b"]
    record = lines_of(empty)[1]
    assert (record.text, [text.text for text in record.transcripts]) == ("قرار", ["قديم", "جديد"])
    assert any("قرار" in warning and "جديد" in warning for warning in report.warnings)


def test_a_new_outline_inherits_the_decision_and_the_draft_but_not_the_reading(project, demo_pages, tmp_path):
    review = Review(project, "editor")
    old = review.decide(lines_of(project)[0], "قرار")
    folder = shutil.copytree(demo_pages, tmp_path / "again")
    x, y = old.line.polygon[0]
    (folder / "1r.xml").write_text(
        (folder / "1r.xml").read_text("utf-8").replace(f"{x},{y} ", f"{x - 9},{y} "), "utf-8"
    )
    bring(project, folder)
    review.save_draft(old, "من نافذة قديمة")
    new = lines_of(project)[0]
    assert new.line.id != old.line.id
    assert (new.text, new.draft, new.reading, new.second_look) == ("قرار", "من نافذة قديمة", None, True)
    assert (new.decision.reviewer, new.decision.time) == ("editor", old.decision.time)
    assert [entry.action for entry in project.history(new.line.id)[1]] == [Action.DECIDE, Action.INHERIT]
    assert review.next_waiting() == new.line.id
    assert not review.decide(new, "قرار").second_look


def spoil(tmp_path, kind):
    path = page(
        tmp_path / "in" / "bad.xml",
        line("l1", "نص"),
        picture="bad.jpg",
        size=(400, 500 if kind == "proportions" else 300),
    )
    if kind == "malformed":
        path.write_bytes(path.read_bytes()[:-20])
    elif kind == "entity":
        (tmp_path / "secret").write_text("secret")
        declared = f'<!DOCTYPE x [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
        path.write_text(declared + path.read_text("utf-8").replace("نص", "&e;"), "utf-8")
    elif kind == "truncated":
        path.with_suffix(".jpg").write_bytes(path.with_suffix(".jpg").read_bytes()[:-400])
    return path.parent


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("malformed", "bad.xml is not well-formed"),
        ("entity", "bad.xml is not well-formed"),
        ("truncated", "bad.jpg is damaged"),
        ("proportions", "400 × 500"),
    ],
)
def test_a_bad_file_gets_one_sentence_and_the_rest_of_the_batch_is_done(athar, empty, tmp_path, kind, message):
    folder = spoil(tmp_path, kind)
    empty.close()
    before = contents(tmp_path)
    for target in (empty.path, tmp_path / "New.athar"):
        errors = athar("import", target, folder, code=1).stderr
        assert message in errors
        assert len(errors.splitlines()) == 1
    assert contents(tmp_path) == before
    page(folder / "good.xml", line("l1"))
    athar("import", empty.path, folder, code=1)
    athar("transcribe", folder, "-o", tmp_path / "out", code=1)
    assert (names(empty), [path.name for path in (tmp_path / "out").iterdir()]) == (["good"], ["good.xml"])


def test_renumbered_lines_keep_their_own_text(empty, tmp_path):
    bring(empty, page(tmp_path / "p.xml", line("l1", top=60), line("l2", top=120), line("l3", top=240)))
    for record, text in zip(lines_of(empty), ("اول", "ثان", "ثالث"), strict=True):
        Review(empty).decide(record, text)
    bring(empty, page(tmp_path / "p.xml", line("l1", top=5), line("l2", top=60), line("l3", top=123)))
    assert [(r.line.name, r.text, r.second_look) for r in lines_of(empty)] == [
        ("l1", "", False),
        ("l2", "اول", False),
        ("l3", "ثان", True),
        ("l3_2", "ثالث", False),
    ]


def test_undo_after_a_new_outline_takes_back_the_scholars_own_last_act(empty, tmp_path):
    bring(empty, page(tmp_path / "p.xml", line("a"), line("b", top=60)))
    review = Review(empty)
    for record in lines_of(empty):
        review.decide(record, "نص")
    bring(empty, page(tmp_path / "p.xml", line("a", top=12), line("b", top=60)))
    assert (review.undo().line.name, review.undo()) == ("b", None)
    assert [record.status for record in lines_of(empty)] == [Status.APPROVED, Status.UNREVIEWED]


def test_a_page_never_gets_another_volumes_image(empty, tmp_path):
    page(tmp_path / "in" / "vol1" / "001.xml", line("a"))
    page(tmp_path / "in" / "vol2" / "001.xml", line("a", top=90), shade=None)
    page(tmp_path / "in" / "xml" / "deep" / "002.xml", line("a"), shade=None)
    image(tmp_path / "in" / "scans" / "002.png")
    assert len(bring(empty, tmp_path / "in").failures) == 1
    assert [(item.name, item.image) for item in empty.pages()] == [
        ("vol1-001", "001.png"),
        ("vol2-001", None),
        ("002", "002.png"),
    ]


def test_xml_alone_updates_the_page_that_it_mostly_repeats(empty, tmp_path):
    bring(empty, page(tmp_path / "a" / "p.xml", line("a"), line("b", top=60)))
    assert not bring(empty, page(tmp_path / "b" / "p.xml", line("a"), line("b", "نص", top=63), shade=None)).failures
    assert [record.text for record in lines_of(empty)] == ["", "نص"]


def test_a_transcription_that_is_cut_short_is_not_read_as_another_encoding(empty, tmp_path):
    image(tmp_path / "in" / "a.png")
    (tmp_path / "in" / "a.gt.txt").write_bytes("بسم الله الرحمن".encode()[:-1])
    assert "cut short" in bring(empty, tmp_path / "in", approved=True).failures[0]
