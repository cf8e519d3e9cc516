"""The regions that the network sees, and the ends that they give to lines."""

import cv2
import numpy as np
import pytest
from PIL import Image

from athar.domain import Region
from athar.formats.images.decode_and_encode_pages import read_image
from athar.workflows.demo import demo_text
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import load_model, naskh_font
from recognizer.direction import Direction
from recognizer.geometry import bounds
from recognizer.layout.line_band import Band
from recognizer.regions.faint_lines import likely_writing
from recognizer.regions.page_maps import PageMaps
from recognizer.regions.region_borders import divide_by_region
from recognizer.synthesis.handwriting import Hand, write
from recognizer.synthesis.manuscript_layout import stamp
from recognizer.synthesis.shape_text_to_outlines import Font

BODY, MARGIN, OTHER = range(3)


def level(left, right, y, thickness=28):
    return Band(np.array([(left, y), (right, y)], float), thickness)


def maps_with(*zones):
    """A page of 640 by 640 pixels that is body, but for these regions with their slices of a grid of 64 by 64."""
    odds = np.zeros((64, 64, 3), np.float32)
    odds[..., BODY] = 5
    for region, place in zones:
        odds[place] = 5 * np.eye(3)[region]
    page = np.full((640, 640), 200, np.uint8)
    return PageMaps(page, np.zeros((640, 640), np.float32), np.zeros((9, 160, 160), np.float32), odds)


def test_a_line_ends_where_its_region_does_in_the_nearest_gap():
    maps = maps_with((MARGIN, np.s_[:, 45:]))
    maps.darkness[:] = 1
    maps.darkness[:, 456:463] = 0
    parts = divide_by_region([level(50, 600, 100)], maps)
    assert list(parts.values()) == [Region.BODY, Region.MARGIN]
    body, gloss = parts
    assert 456 <= body.spine[-1, 0] == gloss.spine[0, 0] <= 463


def test_a_waver_of_the_network_does_not_cut_a_line():
    line = level(50, 600, 100)
    assert divide_by_region([line], maps_with((MARGIN, np.s_[:, 30:32]))) == {line: Region.BODY}


def test_a_notice_is_kept_apart_and_a_seal_s_word_is_dropped():
    text, notice, word = level(50, 600, 100), level(100, 500, 620), level(520, 580, 620)
    maps = maps_with((OTHER, np.s_[58:]))
    # On the book's own paper, it is a footnote or a gloss.
    assert divide_by_region([text, notice], maps)[notice] is Region.MARGIN
    maps.page[590:] = 255
    assert divide_by_region([text, notice, word], maps) == {
        text: Region.BODY,
        notice: Region.OTHER,
    }


def test_a_page_s_only_writing_is_never_dropped():
    word = level(520, 580, 620)
    assert list(divide_by_region([word], maps_with((OTHER, np.s_[:])))) == [word]


def test_a_small_line_between_two_others_is_a_gloss_but_a_short_one_over_a_large_heading_is_not():
    text = [level(50, 600, y) for y in (100, 140, 180)]
    gloss, last_words, heading = level(200, 300, 120, 14), level(480, 600, 220), level(100, 560, 265, 50)
    regions = divide_by_region([*text, gloss, last_words, heading], maps_with())
    assert [band for band, region in regions.items() if region is Region.MARGIN] == [gloss]


def test_a_pale_line_squeezed_between_two_others_is_a_gloss():
    maps = maps_with()
    text = [level(50, 600, y) for y in range(100, 400, 40)]
    for band in text:
        maps.darkness[int(band.centre[1]) - 3 : int(band.centre[1]) + 6, 50:600] = 2
    gloss = level(50, 600, 200)
    regions = divide_by_region([*text, gloss], maps)
    assert [band for band, region in regions.items() if region is Region.MARGIN] == [gloss]


def test_a_line_follows_a_long_stroke_to_the_text_s_edge_and_loses_a_blank_end():
    maps = maps_with()
    maps.darkness[98:105, 50:] = maps.darkness[138:145, 50:600] = maps.darkness[178:185, 150:500] = 2
    basmala, full, heading = divide_by_region([level(50, 400, 100), level(50, 600, 140), level(50, 600, 180)], maps)
    assert basmala.spine[[0, -1], 0] == pytest.approx([50, 600], abs=12)
    assert full.spine[[0, -1], 0] == pytest.approx([50, 600])
    assert heading.spine[[0, -1], 0] == pytest.approx([150, 500], abs=12)


def test_a_faint_line_counts_only_beside_a_gloss_or_just_under_the_text():
    sure = {level(50, 200, 100): Region.MARGIN, level(250, 600, 400): Region.BODY}
    places = ((60, 130), (60, 104), (60, 600), (300, 370), (250, 450))
    beside, on_it, alone, above_text, catchword = (level(x, x + 60, y) for x, y in places)
    assert likely_writing([beside, on_it, alone, above_text, catchword], sure) == [beside, catchword]


@pytest.fixture(scope="module")
def reader():
    return PageReader(load_model(), alternatives=False)


def body_lines(reader, page):
    return [record.line for record in reader.find(page) if record.line.region is Region.BODY]


@pytest.mark.parametrize("turns", [0, 1])
def test_level_glosses_that_touch_the_text_stay_out_of_it(reader, demo_pages, turns):
    plain = read_image(demo_pages / "1v.jpg")
    text_left = min(bounds(line.polygon)[0] for line in body_lines(reader, plain))
    page = np.pad(plain[:, text_left:], ((0, 0), (420, 0)), constant_values=int(np.median(plain)))
    ink, hand, rng = np.zeros(page.shape, np.float32), Hand((Font(naskh_font()),), nib=0.13), np.random.default_rng(0)
    for number, text in enumerate(demo_text()[2] + demo_text()[0][1:8]):
        strip = write(" ".join(text.split()[:4]), Direction.RTL, hand, 27, rng)[0][:, -390:]
        stamp(ink, strip, np.array([420 - strip.shape[1] / 2, 300 + 56 * number]), 0)
    glossed = (page * (1 - 0.85 * ink)).astype(np.uint8)
    lines = body_lines(reader, np.rot90(glossed, -turns).copy())
    assert len(lines) == len(demo_text()[1])
    assert min(bounds(line.polygon)[turns] for line in lines) > 380


def test_a_library_s_arabic_notice_is_not_running_text(reader, demo_pages):
    page = np.pad(read_image(demo_pages / "1v.jpg"), ((60, 190), (60, 60)), constant_values=50)
    page[-130:] = 255
    hand = Hand((Font(naskh_font()),), unsteadiness=0)
    notice, _ = write("جميع الحقوق محفوظة لدار الكتب والوثائق", Direction.RTL, hand, 40, np.random.default_rng(0))
    ink = np.zeros(page.shape, np.float32)
    stamp(ink, notice, np.array([page.shape[1] / 2, len(page) - 65]), 0)
    found = reader.find((page * (1 - ink)).astype(np.uint8))
    in_banner = [record.line.region for record in found if bounds(record.line.polygon)[1] > len(page) - 160]
    assert set(in_banner) <= {Region.OTHER}
    assert [record.line.region for record in found].count(Region.BODY) == len(demo_text()[1])


def test_lines_that_shrink_in_a_phone_s_perspective_are_all_body(reader, demo_pages):
    page = np.asarray(Image.open(demo_pages / "1v.jpg").convert("L"))
    size = np.float32(page.shape[::-1])
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    seen = np.float32([(0.25, 0.1), (0.8, 0.12), (1, 0.95), (0, 0.9)]) * size
    askew = cv2.warpPerspective(page, cv2.getPerspectiveTransform(corners, seen), page.shape[::-1], borderValue=70)
    assert len(body_lines(reader, askew)) == len(demo_text()[1])
