"""Negatives, layered PDFs, unequal resolutions, pale ink and sets of digits."""

from io import BytesIO

import cv2
import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from PIL import Image
from samples import line, page

import athar
from athar.formats.images import decode_and_encode_pages as images
from athar.formats.images import pdf_resolution
from athar.formats.images.decode_and_encode_pages import read_image
from athar.store import recognition_runs, tables
from athar.workflows.exporting import export
from athar.workflows.importing import import_pages
from athar.workflows.models.installed import PRINT, load_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from benchmarks.layout.spoil_pages import Original, layered_pdf, negative
from recognizer.calibration import UNCALIBRATED
from recognizer.codec import Codec
from recognizer.ctc.digit_sets import posteriors_in_one_digit_set
from recognizer.direction import Direction
from recognizer.geometry import Track, bounds
from recognizer.negative_images import is_negative
from recognizer.page_in_grey import grey_for_reading
from recognizer.reading import Reading

PAPER = (228, 208, 172)
PALE_RED = (218, 178, 150)


def written(paper=PAPER, middle=(50, 40, 35)):
    """A page whose rows have a word in the colour `middle` between two dark ones."""
    pixels = np.full((700, 560, 3), paper, np.uint8)
    for y in range(80, 650, 40):
        for x, colour in ((40, (50, 40, 35)), (210, middle), (380, (50, 40, 35))):
            cv2.putText(pixels, "manuscripts", (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.75, colour, 2, cv2.LINE_AA)
    return pixels


def plain_grey(pixels):
    return np.asarray(Image.fromarray(pixels).convert("L"))


@pytest.mark.parametrize("number", range(4))
def test_a_negative_is_inverted_whatever_surrounds_it(number):
    spoilt = negative(Original(written(), [], []), np.random.default_rng(number))
    film = np.asarray(Image.open(BytesIO(spoilt.data)))
    assert np.array_equal(read_image(spoilt.data, "film"), 255 - film)


def test_a_positive_on_dark_paper_and_black_cloth_with_a_white_caption_is_not_inverted():
    pixels = np.pad(plain_grey(written(paper=(110, 90, 70))), 250)
    cv2.putText(pixels, "National Library MS 1234", (40, 1120), cv2.FONT_HERSHEY_SIMPLEX, 2, (255,), 4)
    assert not is_negative(pixels)


@pytest.mark.parametrize(("paper", "ink"), [(PAPER, PALE_RED), ((185, 205, 225), (180, 172, 190))])
def test_faded_red_words_become_nearly_as_dark_as_the_others(paper, ink):
    pixels = written(paper, ink)
    strokes = (pixels == ink).all(2)
    grey = grey_for_reading(pixels)
    assert np.median(grey[strokes]) < 80 < 150 < np.median(plain_grey(pixels)[strokes])
    assert np.array_equal(grey[:, :190], plain_grey(pixels)[:, :190])


def test_blue_writing_that_shows_through_the_leaf_is_not_darkened():
    pixels = written(PAPER, (175, 185, 170))
    assert np.array_equal(grey_for_reading(pixels), plain_grey(pixels))


def test_stains_ruling_and_overlines_are_not_darkened():
    pixels = written()
    cv2.rectangle(pixels, (20, 30), (540, 670), PALE_RED, 2)
    for x in range(60, 500, 40):
        cv2.circle(pixels, (x, 688), 4, (212, 180, 120), -1)
    cv2.line(pixels, (45, 104), (80, 104), PALE_RED, 1)
    assert np.array_equal(grey_for_reading(pixels), plain_grey(pixels))


@pytest.mark.parametrize(("layout", "rotate"), [("Mask", 0), ("SMask", 90), ("tiles", 0), ("tiles", 270)])
def test_a_layered_pdf_comes_in_with_every_pixel_of_its_ink(empty, tmp_path, layout, rotate):
    ink = plain_grey(written()) < 120
    paper = np.full((70, 56, 3), PAPER, np.uint8)
    (tmp_path / "a.pdf").write_bytes(layered_pdf(paper, ink, layout, tile=(50, 80), rotate=rotate))
    import_pages(empty, tmp_path / "a.pdf")
    shown = np.rot90(empty.image(empty.pages()[0]), rotate // 90)
    assert shown.shape == ink.shape
    assert np.mean((shown < 120) != ink) < 0.01


def test_an_ink_layer_too_fine_for_the_limit_is_rendered_within_it(empty, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf_resolution, "MOST_PIXELS", 100_000)
    (tmp_path / "a.pdf").write_bytes(layered_pdf(written()[::10, ::10], plain_grey(written()) < 120, "Mask"))
    import_pages(empty, tmp_path / "a.pdf")
    assert 95_000 < empty.image(empty.pages()[0]).size < 101_000


def squeezed(path, orientation=1, dpi=(200, 100), **options):
    """Store 400 × 300 pixels with a bar from (100, 100) to (300, 140)."""
    pixels = np.full((300, 400), 230, np.uint8)
    pixels[100:140, 100:300] = 0
    exif = Image.Exif()
    exif[0x112] = orientation
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(pixels).save(path, dpi=dpi, **options, **({"exif": exif} if orientation > 1 else {}))
    return path


def marked(folder, name="a.png", **options):
    squeezed(folder / name, **options)
    bar = line("l1", points="100,100 300,100 300,140 100,140")
    page(folder / "a.xml", bar, picture=name, shade=None)
    return folder / "a.xml"


def assert_on_ink(project, size):
    (only,) = project.pages()
    (record,) = project.record(only).lines
    left, top, right, bottom = bounds(record.line.polygon)
    pixels = project.image(only)
    assert pixels.shape[::-1] == project.image(only, colour=True).shape[1::-1] == (only.width, only.height) == size
    assert project.thumbnail(only, max(size) // 2).shape[:2] == (size[1] // 2, size[0] // 2)
    assert (pixels[top:bottom, left:right] < 115).sum() == pytest.approx((pixels < 115).sum(), rel=0.05)
    assert pixels[top:bottom, left:right].mean() < 15


@pytest.mark.parametrize("name", ["a.tif", "a.png", "a.jpg"])
@pytest.mark.parametrize(("orientation", "shape"), [(1, (600, 400)), (3, (600, 400)), (6, (400, 600))])
def test_unequal_resolutions_give_true_proportions(tmp_path, name, orientation, shape):
    assert read_image(squeezed(tmp_path / name, orientation)).shape == shape


@pytest.mark.parametrize("dpi", [(0, 0), (300, 1), (204, 196), (400, 300), (100, 200)])
def test_nonsense_or_stale_resolutions_are_ignored(tmp_path, dpi):
    assert read_image(squeezed(tmp_path / "a.jpg", dpi=dpi)).shape == (300, 400)


def test_pages_of_a_tiff_are_stretched_but_a_pdf_overrules_its_jpeg(empty, tmp_path):
    squeezed(tmp_path / "a.tif", save_all=True, append_images=[Image.new("1", (400, 300), 1)])
    with Image.open(squeezed(tmp_path / "b.jpg")) as jpeg:
        jpeg.save(tmp_path / "b.pdf", dpi=(200, 100))
        jpeg.save(tmp_path / "c.pdf", resolution=100)
    import_pages(empty, [tmp_path / name for name in ("a.tif", "b.pdf", "c.pdf")])
    assert [empty.image(each).shape for each in empty.pages()] == [(600, 400)] * 3 + [(300, 400)]


@pytest.mark.parametrize(("name", "orientation"), [("a.tif", 1), ("a.jpg", 6)])
def test_lines_on_stored_pixels_lie_on_their_ink_and_so_does_the_export(empty, tmp_path, name, orientation):
    import_pages(empty, marked(tmp_path / "in", name, orientation=orientation))
    (first,) = empty.pages()
    assert sorted((first.width, first.height)) == [400, 600]
    export(empty, "page", tmp_path / "out", Report())
    assert import_pages(empty, tmp_path / "out").new_lines == 0
    assert_on_ink(empty, (first.width, first.height))
    with Project.open_or_create(tmp_path / "Other.athar") as other:
        import_pages(other, tmp_path / "out")
        assert_on_ink(other, (first.width, first.height))


def test_transcribed_lines_come_with_the_image_that_they_lie_on(empty, tmp_path):
    athar.transcribe(marked(tmp_path / "in", "a.tif"), tmp_path / "out")
    assert Image.open(tmp_path / "out" / "a.png").size == (400, 600)
    import_pages(empty, tmp_path / "out")
    assert_on_ink(empty, (400, 600))


def test_lines_that_come_later_without_their_image_are_stretched_too(empty, tmp_path):
    xml = marked(tmp_path / "in")
    import_pages(empty, xml.with_suffix(".png"))
    xml.with_suffix(".png").unlink()
    import_pages(empty, xml)
    assert_on_ink(empty, (400, 600))


def test_a_page_that_a_project_has_in_its_stored_proportions_keeps_them(empty, tmp_path, monkeypatch):
    xml = marked(tmp_path / "in")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(images, "pixel_height", lambda image: 1)
        import_pages(empty, xml)
    before = empty.record(empty.pages()[0])
    import_pages(empty, xml.with_suffix(".png"))
    export(empty, "page", tmp_path / "out", Report())
    import_pages(empty, tmp_path / "out")
    xml.write_text(xml.read_text().replace("<Unicode>", "<Unicode>نص"), "utf-8")
    assert import_pages(empty, xml).new_texts == 1
    assert empty.record(empty.pages()[0]).lines[0].line == before.lines[0].line
    assert_on_ink(empty, (400, 300))


def test_a_pil_image_is_stretched_as_its_file_is(tmp_path):
    with Image.open(squeezed(tmp_path / "a.jpg", 6)) as image:
        (only,) = athar.read(image, line=True).lines
    assert bounds(only.polygon) == (0, 0, 600, 400)


def read_digits(text, alphabet):
    """Decode a network's output that spells `text`, in frame order, and has some doubt of each character."""
    codec = Codec(alphabet, Direction.RTL)
    table = np.full((2 * len(text), codec.size), 0.004)
    table[1::2, 0] = 1
    table[range(0, len(table), 2), [codec.labels[char] for char in text]] = 1
    posteriors = posteriors_in_one_digit_set(np.log(table / table.sum(1, keepdims=True)), codec)
    return Reading.decode("model", posteriors, Track(0, 0, 1), UNCALIBRATED)


def test_a_number_takes_the_set_of_its_distinct_digits_or_else_that_of_its_line():
    assert read_digits("۵۴٢١ ب ٧١ ب ٨٤", " ب٠١٢٣٤٥٦٧٨٩۴۵۶").visual == "۱۲۴۵ ب ۱۷ ب ٤٨"
    assert read_digits("٧١", " ب٠١٢٣٤٥٦٧٨٩۴۵۶").visual == "١٧"


@seed(20)
@settings(max_examples=25, deadline=None)
@given(st.text("١٢٤٥۱۲۴۵", min_size=1, max_size=5))
def test_no_alternative_mixes_the_sets_or_changes_the_value(digits):
    reading = read_digits(digits, "٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹")
    assert int(reading.visual) == int(digits[::-1])
    seen = reading.visual + "".join(each.text for each in reading.alternatives)
    assert len({char >= "۰" for char in seen}) == 1


def test_new_readings_do_not_join_a_run_whose_alphabet_lacks_their_digits(empty, monkeypatch):
    model = load_model(PRINT)
    with empty.database.writing() as connection:
        with monkeypatch.context() as earlier_release:
            earlier_release.setattr("athar.store.changes.with_persian_digits", lambda codec: codec)
            old = recognition_runs.run_for(connection, model)
        new = recognition_runs.run_for(connection, model)
        assert old != new == recognition_runs.run_for(connection, model)
        assert "۱" in connection.execute(tables.runs.select()).all()[-1].alphabet
