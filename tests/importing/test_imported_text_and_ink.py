"""An import approves only a person's text, and only over its own ink. A page that gives no line is named."""

import cv2
import numpy as np
import pytest
import samples
from lxml import etree
from PIL import ExifTags, Image
from samples import lines_of

from athar.domain import Status
from athar.workflows.demo import demo_text
from athar.workflows.importing import import_pages
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.transcription import transcribe
from recognizer.layout.finder import LineFinder
from recognizer.layout.survey import Survey
from recognizer.scoring.error_rates import error_rate
from recognizer.synthesis.photograph_ink import photograph
from recognizer.text import fold

TRUTH = demo_text()[0]
# For each EXIF orientation, how a camera would store an upright page.
STORING = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def equiv(text, attributes):
    return f"<TextEquiv {attributes}><Unicode>{text}</Unicode></TextEquiv>"


def test_larex_s_machine_text_is_not_approved(empty, tmp_path):
    machine = equiv("آلة", 'index="1"')
    machine_words = "<Word>" + equiv("آلة", 'index="1" conf="0.6"') + "</Word>"
    texts = {
        "corrected": machine + equiv("صواب", 'index="0"'),
        "corrected-with-words": machine_words + equiv("صواب", 'index="0"') + machine,
        "without-index": equiv("صواب", ""),
        "uncorrected": machine,
        "emptied": equiv("", 'index="0"') + machine,
        "words-only": "<Word>" + machine + "</Word>",
    }
    lines = [samples.line(name).split("<TextEquiv")[0] + text + "</TextLine>" for name, text in texts.items()]
    import_pages(empty, [samples.page(tmp_path / "a.xml", *lines)], Report(), approved=True)
    assert [(record.status, record.text) for record in lines_of(empty)] == [
        *[(Status.APPROVED, "صواب")] * 3,
        *[(Status.UNREVIEWED, "آلة")] * 3,
    ]


def moved_points(points, size, method):
    """Find where Pillow puts each point, by moving an image whose pixels are their own numbers."""
    numbers = np.arange(size[0] * size[1], dtype=np.int32).reshape(size[::-1])
    moved = np.asarray(Image.fromarray(numbers).transpose(method))
    places = np.empty(moved.size, int)
    places[moved.ravel()] = np.arange(moved.size)
    return [divmod(int(places[numbers[y, x]]), moved.shape[1])[::-1] for x, y in points]


def tagged_page(demo_pages, folder, orientation, *, stored_turned, lines_turned, square=False, name="a.jpg"):
    """Write the demo's first page with an EXIF tag, and a PAGE file that has its text and no baselines."""
    picture = Image.open(demo_pages / "1r.jpg")
    if square:
        upright = picture
        picture = Image.new("L", (max(upright.size),) * 2, 220)
        picture.paste(upright)
    outlines = [
        [tuple(map(int, point.split(","))) for point in coords.get("points").split()]
        for coords in etree.parse(demo_pages / "1r.xml").iterfind(".//{*}TextLine/{*}Coords")
    ]
    turned = picture.transpose(STORING[orientation])
    if lines_turned:
        outlines = [moved_points(outline, picture.size, STORING[orientation]) for outline in outlines]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    (turned if stored_turned else picture).save(folder / name, exif=exif)
    lines = [
        samples.line(f"l{number}", text, points=" ".join(f"{x},{y}" for x, y in outline))
        for number, (text, outline) in enumerate(zip(TRUTH, outlines, strict=True))
    ]
    size = turned.size if lines_turned else picture.size
    return samples.page(folder / "a.xml", *lines, picture=name, size=size, shade=None)


def assert_approved_over_its_ink(project):
    recognise(project, Report())
    lines = lines_of(project)
    assert [record.text for record in lines if record.status is Status.APPROVED] == TRUTH
    assert error_rate([(record.text, record.reading.visual) for record in lines], fold) < 15


@pytest.mark.parametrize("orientation", STORING)
@pytest.mark.parametrize(
    ("stored_turned", "lines_turned"),
    [(True, False), (True, True), (False, False)],
    ids=["tag obeyed", "tag ignored", "tag out of date"],
)
def test_lines_lie_on_their_ink_whatever_the_exif_tag(
    empty, demo_pages, tmp_path, orientation, stored_turned, lines_turned
):
    path = tagged_page(demo_pages, tmp_path, orientation, stored_turned=stored_turned, lines_turned=lines_turned)
    report = Report()
    import_pages(empty, [path], report, approved=True)
    assert report.warnings + report.failures == []
    assert import_pages(empty, [path], report, approved=True).new_lines == 0
    assert_approved_over_its_ink(empty)


@pytest.mark.parametrize("name", ["a.png", "a.tif"])
def test_a_square_page_is_turned_with_its_image(empty, demo_pages, tmp_path, name):
    path = tagged_page(demo_pages, tmp_path, 6, stored_turned=True, lines_turned=True, square=True, name=name)
    import_pages(empty, [path], Report(), approved=True)
    assert_approved_over_its_ink(empty)


@pytest.mark.parametrize("image_stays", [True, False])
def test_lines_that_come_after_their_image_are_turned_with_it(empty, demo_pages, tmp_path, image_stays):
    path = tagged_page(demo_pages, tmp_path, 3, stored_turned=True, lines_turned=True)
    import_pages(empty, [tmp_path / "a.jpg"], Report())
    if not image_stays:
        (tmp_path / "a.jpg").unlink()
    import_pages(empty, [path], Report(), approved=True)
    assert len(empty.pages()) == 1
    assert_approved_over_its_ink(empty)


def test_text_is_not_approved_where_the_ink_cannot_tell(empty, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    Image.new("L", (400, 300), 230).save(tmp_path / "a.png", exif=exif)
    report = Report()
    import_pages(
        empty, [samples.page(tmp_path / "a.xml", samples.line("l1", "قال"), shade=None)], report, approved=True
    )
    assert [(record.status, record.text) for record in lines_of(empty)] == [(Status.UNREVIEWED, "قال")]
    assert "EXIF" in report.warnings[0]


def test_a_page_with_writing_and_no_line_is_named_and_a_blank_one_is_not(empty, demo_pages, tmp_path, monkeypatch):
    def see_nothing(finder, page):
        return Survey([], {}, np.zeros(page.shape, np.float32), 1, page.shape[::-1])

    monkeypatch.setattr(LineFinder, "survey", see_nothing)
    folder = tmp_path / "pages"
    folder.mkdir()
    written = cv2.imread(str(demo_pages / "1r.jpg"), cv2.IMREAD_GRAYSCALE)
    cv2.imwrite(str(folder / "written.png"), written)
    cv2.imwrite(str(folder / "negative.png"), np.pad(255 - written, 600, constant_values=240))
    rng = np.random.default_rng(0)
    blank = photograph(np.zeros((1200, 900), np.float32), 30, 1, rng)
    for row in range(100, 1100, 50):
        cv2.line(blank, (100, row), (800, row + 4), 150, 2)
        cv2.circle(blank, rng.integers(0, 900, 2).tolist(), int(rng.integers(2, 9)), 90, cv2.FILLED)
    cv2.imwrite(str(folder / "blank.png"), np.pad(blank, 60, constant_values=20))

    transcribing = Report()
    transcribe([folder], tmp_path / "out", transcribing, kind="text")
    import_pages(empty, [folder], Report())
    recognising = Report()
    recognise(empty, recognising)
    for report in (transcribing, recognising):
        assert sorted(warning.split()[1] for warning in report.warnings) == ["negative", "written"]
