"""Finding lines, their regions, their way up and their order."""

import json
import math
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from lxml import etree
from PIL import Image
from samples import lines_of

from athar.domain import Region
from athar.errors import InputError
from athar.formats.images.decode_and_encode_pages import read_image
from athar.workflows.demo import demo_text
from athar.workflows.importing import import_pages
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import RESOURCES, layout_model, load_model, naskh_font
from athar.workflows.recognition import is_unfinished, recognise
from athar.workflows.report import CancelledError, Report
from athar.workflows.training import train_line_finder, train_recogniser
from recognizer.direction import Direction
from recognizer.layout.finder import LineFinder
from recognizer.layout.line_band import Band
from recognizer.layout.network import LINE_NETWORK
from recognizer.layout.reading_order import ManuscriptLayout
from recognizer.model import PEAK
from recognizer.scoring.error_rates import error_rates
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.manuscript_layout import stamp
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.training import page_samples
from recognizer.training.line_finder_network_and_loop import PageNetwork

TRUTH = demo_text()


@pytest.fixture(scope="module")
def reader():
    return PageReader(load_model())


def wrong(truths, records):
    assert len(records) == len(truths)
    return error_rates([(t, r.reading.visual) for t, r in zip(truths, records, strict=True)])["cer_letters"]


def band(right, left, row, thickness=30, angle=0.0):
    return Band.straight(np.array([(left + right) / 2, row]), angle, right - left, thickness)


@pytest.mark.parametrize(("turns", "scale"), [(0, 1), (1, 1), (2, 0.5), (3, 2.5)])
def test_a_page_is_read_in_order_at_any_turn_and_size(reader, demo_pages, turns, scale):
    found = reader.find(cv2.resize(read_image(demo_pages / "1v.jpg", turns=turns), None, fx=scale, fy=scale))
    assert {record.line.region for record in found} == {Region.BODY}
    assert wrong(TRUTH[1], found) < 9


@pytest.mark.parametrize("turns", [0, 1])
def test_an_opening_is_read_from_its_right_page(reader, demo_pages, turns):
    opening = np.hstack([read_image(demo_pages / f"{name}.jpg") for name in ("2r", "1v")])
    assert wrong(TRUTH[1] + TRUTH[2], reader.find(np.rot90(opening, turns).copy())) < 8.5


def test_a_catchword_and_a_gloss_upside_down_stay_out_of_the_text_and_are_read(reader, demo_pages):
    page = np.pad(read_image(demo_pages / "1r.jpg"), ((0, 100), (450, 0)), "edge")
    ink, hand, rng = np.zeros(page.shape, np.float32), Hand((Font(naskh_font()),), nib=0.13), np.random.default_rng(0)
    notes = ["هذا هو الصحيح عند", "اهل العلم بالتاريخ"]
    for number, text in enumerate(notes):
        centre = np.array([280, 700]) + number * 70 * np.array([-math.sin(2.4), math.cos(2.4)])
        stamp(ink, write(text, Direction.RTL, hand, 32, rng)[0], centre, 2.4)
    stamp(ink, write("والدول", Direction.RTL, hand, 44, rng)[0], np.array([700, 1660]), -0.3)
    found = reader.find((page * (1 - 0.85 * ink)).astype(np.uint8))
    assert [r.line.region for r in found[len(TRUTH[0]) :]] == [Region.CATCHWORD, Region.MARGIN, Region.MARGIN]
    assert wrong(["والدول", *notes], found[len(TRUTH[0]) :]) < 8


def test_the_halves_of_a_verse_stay_together_however_far_apart():
    near = [half for row in (100, 140, 180) for half in (band(700, 420, row), band(380, 100, row))]
    far = [half for row in (220, 260) for half in (band(700, 480, row), band(320, 100, row))]
    layout = ManuscriptLayout(dict.fromkeys([*far, *near][::-1], Region.BODY), np.zeros((1100, 800), np.float32))
    (body,) = layout.blocks([])
    assert [round(line.length) for line in body.bands[:3]] == [600] * 3
    assert list(body.bands[3:]) == far


@pytest.mark.parametrize("size", [(1400, 1000), (1, 1), (3, 5000)])
def test_a_blank_page_has_no_lines(reader, demo_pages, size):
    paper = np.random.default_rng(0).normal(205, 5, size)
    verso = cv2.resize(cv2.GaussianBlur(read_image(demo_pages / "1r.jpg"), (0, 0), 3)[:, ::-1], size[::-1])
    assert reader.find((paper + 0.1 * (verso - 220.0)).astype(np.uint8)) == ()


def test_a_stopped_run_goes_on_and_a_blank_page_is_searched_once(empty, demo_pages, tmp_path):
    Image.new("L", (500, 700), 220).save(tmp_path / "blank.png")
    import_pages(empty, [demo_pages / "1r.jpg", tmp_path / "blank.png", demo_pages / "1v.jpg"], report := Report())
    with pytest.raises(CancelledError):
        recognise(empty, report, page_done=lambda page: report.cancel())
    first = lines_of(empty)
    assert is_unfinished(empty)
    assert recognise(empty, Report()) == len(TRUTH[1])
    assert lines_of(empty)[: len(first)] == first
    assert wrong(TRUTH[0] + TRUTH[1], lines_of(empty)) < 7
    assert not is_unfinished(empty)


def test_onnx_runtime_finds_what_torch_does():
    network = PageNetwork(LINE_NETWORK).eval()
    network.adopt(layout_model().line_weights)
    darkness = np.random.default_rng(0).normal(0, 0.5, (96, 160)).astype(np.float32)
    with torch.no_grad():
        expected = network(torch.from_numpy(darkness)[None, None])[0].numpy()
    model = layout_model()
    floats = {name: values for name, values in model.weights.items() if not name.startswith(PEAK)}
    assert LineFinder(replace(model, weights=floats)).run(darkness) == pytest.approx(expected, abs=2e-2)
    error_in_integers = np.linalg.norm(LineFinder(model).run(darkness) - expected)
    assert 0.001 < error_in_integers / np.linalg.norm(expected) < 0.06


def test_the_finder_learns_from_real_and_synthetic_pages(demo_pages, tmp_path, monkeypatch):
    class Losses(list, Report):
        __init__ = Report.__init__

        def progress(self, done, total, doing):
            self.extend(map(float, re.findall(r"loss ([\d.]+)", doing)))

    monkeypatch.setattr(train_line_finder, "_SYNTHETIC_HANDS", 2)
    monkeypatch.setattr(page_samples, "_SYNTHETIC_PAGES", 6)
    recipe = train_recogniser.Recipe(
        "finder",
        load_model().codec.alphabet,
        schedule=train_recogniser.Schedule(steps=40, batch=2, warm_up=3),
        lines=(train_recogniser.LineSet((demo_pages,)),),
        synthetic=1,
        fonts={naskh_font(): 1},
        texts={RESOURCES / "demo" / "muqaddima.txt": 1},
        finds_lines=True,
    )
    model = train_line_finder.train(recipe, tmp_path / "finder", losses := Losses(), device="cpu")
    assert losses[-1] < 0.8 * losses[0]
    assert LineFinder(model).run(np.zeros((32, 32), np.float32)).shape == (9, 8, 8)

    for_regions = replace(recipe, finds_regions=True, schedule=replace(recipe.schedule, batch=4))
    with pytest.raises(InputError, match="--base"):
        train_line_finder.train(for_regions, tmp_path / "regions", Report(), device="cpu")
    (tmp_path / "shipped").write_bytes(layout_model().to_bytes())
    model = train_line_finder.train(for_regions, tmp_path / "regions", losses := Losses(), base=tmp_path / "shipped")
    assert losses[-1] < 0.8 * losses[0]
    assert np.array_equal(model.line_weights["outputs.0.weight"], layout_model().line_weights["outputs.0.weight"])
    assert len(LineFinder(model).survey(read_image(demo_pages / "1v.jpg")).bands) >= len(TRUTH[1])


@pytest.mark.parametrize(("name", "least"), [("manuscripts/dev", 95.5), ("layout/dev", 71.5)])
def test_real_pages_from_their_images_alone(shared, athar, tmp_path, name, least):
    truth = shared / "data" / name
    athar("transcribe", *sorted(truth.rglob("*.jpg")), "-o", tmp_path)
    scored = subprocess.run(
        [sys.executable, shared / "tools" / "score.py", truth, tmp_path], capture_output=True, check=True
    )
    assert json.loads(scored.stdout)["line_f1"] >= least
    schema = etree.XMLSchema(file=str(next((shared / "schemas").glob("*page*.xsd"))))
    for path in tmp_path.glob("*.xml"):
        schema.assertValid(etree.parse(path))


def test_real_glosses_stay_out_of_the_running_text(shared, athar, tmp_path):
    truth = tmp_path / "truth"
    truth.mkdir()
    # Each of these pages takes several seconds, so only two are read. Their F1 is 87.8.
    first, *_, last = sorted((shared / "data" / "glossed" / "dev").glob("*.png"))
    for path in (first, last, first.with_suffix(".xml"), last.with_suffix(".xml")):
        shutil.copy(path, truth)
    athar("transcribe", first, last, "-o", tmp_path / "read")
    command = [sys.executable, "-B", shared / "tools" / "glossed.py", truth, tmp_path / "read"]
    scored = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert scored["line_f1"] >= 86.5
    assert scored["body_whole"] >= 98
    assert scored["body_false"] <= 3
