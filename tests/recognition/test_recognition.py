import math
import pickle
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image
from samples import DATED, lines_of

from athar.formats.images.decode_and_encode_pages import read_image
from athar.workflows.demo import demo_text
from athar.workflows.models.installed import load_model, naskh_font
from recognizer.direction import Direction
from recognizer.errors import ModelError
from recognizer.geometry import bounds, box, rounded
from recognizer.line_image import LONGEST, cut_line
from recognizer.model import Model
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.scoring.error_rates import error_rates
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.shape_text_to_outlines import Font

TEXT = "وقد ذكرنا ذلك في كتاب التاريخ على وجه الاختصار"


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer(load_model())


def written(text, degrees=0):
    """A page with one line at an angle, with the line's polygon and baseline."""
    hand = Hand((Font(naskh_font()),), unsteadiness=0.2, word_gap=0.45)
    ink, baseline = write(text, Direction.RTL, hand, 40, np.random.default_rng(0))
    height, width = ink.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    matrix[:, 2] += (600 - width / 2, 600 - height / 2)
    page = (235 - 200 * cv2.warpAffine(ink, matrix, (1200, 1200))).astype(np.uint8)
    shapes = (box(0, 0, width, height), ((0, baseline), (width, baseline)))
    return page, *(rounded(np.array(shape) @ matrix[:, :2].T + matrix[:, 2]) for shape in shapes)


def test_the_demo_is_read_for_real(project):
    truth = [line for page in demo_text() for line in page]
    pairs = [(text, record.reading.visual) for text, record in zip(truth, lines_of(project), strict=True)]
    assert error_rates(pairs)["cer_letters"] < 6.5
    assert all(len(record.reading.posteriors.packed) < 6000 for record in lines_of(project))


@pytest.mark.parametrize(
    ("drawn", "degrees"),
    [
        *(("from the left", d) for d in (0, 17, -40, 90, -90, 135, 180)),
        *(("from the right", d) for d in (0, 17, 90, 140)),
    ],
)
def test_a_line_is_read_at_any_angle(recognizer, degrees, drawn):
    page, polygon, baseline = written(TEXT, degrees)
    reading = recognizer.read(page, polygon, baseline if drawn == "from the left" else baseline[::-1])
    assert error_rates([(TEXT, reading.visual)])["cer_letters"] < 5
    assert math.cos(reading.track.angle + math.radians(degrees)) > 0.99


@pytest.mark.parametrize("degrees", [0, 20, 90, -70])
def test_a_polygon_alone_is_enough_and_places_the_words(recognizer, degrees):
    page, polygon, baseline = written(TEXT, degrees)
    reading = recognizer.read(page, polygon)
    assert error_rates([(TEXT, reading.visual)])["cer_letters"] < 5
    outlines = [reading.track.outline(polygon, word.first_frame, word.end_frame) for word in reading.words]
    from_start = [np.linalg.norm(np.mean(outline, axis=0) - baseline[-1]) for outline in outlines]
    assert from_start == sorted(from_start)
    word = reading.words[-2]
    assert recognizer.read(page, outlines[-2], baseline).visual == word.text


def test_a_date_is_read_in_logical_order(recognizer):
    visual = recognizer.read(*written(f"وكان ذلك {DATED}")).visual
    assert "١٢٣٤" in visual
    assert "12" in visual.partition("١٢٣٤")[2]


@pytest.mark.parametrize(
    "polygon", [box(5, 5, 300, 50), box(0, 0, 2, 2), box(0, 0, 90_000, 2), box(390, 290, 900, 900)]
)
def test_blank_and_degenerate_lines_read_as_nothing(recognizer, polygon):
    page = np.full((300, 400), 220, np.uint8)
    assert cut_line(page, polygon, 0, 48, Direction.RTL).pixels.shape[1] <= 48 * LONGEST
    assert recognizer.read(page, polygon).visual == ""


@pytest.mark.parametrize("kind", ["16 bits", "transparent", "turned", "cmyk"])
def test_images_as_scanners_save_them_give_the_same_pixels(tmp_path, kind):
    page, polygon, _ = written(TEXT)
    left, top, right, bottom = bounds(polygon)
    grey, path = page[top:bottom, left:right].copy(), tmp_path / "صفحة 1.TIF"
    grey[0, 0] = 255
    if kind == "16 bits":
        Image.fromarray(grey.astype(np.uint16) * 257).save(path)
    elif kind == "transparent":
        Image.fromarray(np.dstack([grey * 0, 255 - grey])).save(path, "PNG")
    elif kind == "cmyk":
        Image.fromarray(grey).convert("CMYK").save(path)
    else:
        exif = Image.Exif()
        exif[0x0112] = 6
        Image.fromarray(np.rot90(grey)).save(path, "PNG", exif=exif)
    assert np.abs(read_image(path).astype(int) - grey).max() <= 1


def test_the_shipped_model_is_small_and_survives_its_file(tmp_path):
    model = load_model()
    (tmp_path / "copy").write_bytes(replace(model, name="renamed").to_bytes())
    assert Model.load(tmp_path / "copy").digest == model.digest
    assert model.parameters <= 5_000_000


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not a model of Athar"),
        (lambda data: data[:100_000], "cut short"),
        (lambda data: pickle.dumps({"weights": []}), "not a model of Athar"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: data.replace(b'format\\": 1', b'format\\": 9'), "newer version"),
    ],
)
def test_a_bad_model_file_is_refused(tmp_path, damage, message):
    (tmp_path / "model").write_bytes(damage(load_model().to_bytes()))
    with pytest.raises(ModelError, match=message):
        load_model(tmp_path / "model")


def test_reading_and_the_window_do_not_import_torch(demo_pages, tmp_path):
    script = (
        "import sys, pathlib, athar.cli, athar.gui.application; from athar.workflows import transcription, report;"
        "assert transcription.transcribe(sys.argv[1:2], pathlib.Path(sys.argv[2]), report.Report());"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, demo_pages / "1r.xml", tmp_path]).returncode == 0
