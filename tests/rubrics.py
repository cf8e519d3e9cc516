"""Colouring the demo's grey pages as a rubricator would."""

import cv2
import numpy as np
from PIL import Image

from athar.domain.word_boxes import word_boxes

BLACK = (35, 32, 30)
RED = (200, 55, 45)
CREAM = (240, 230, 205)


def colour_page(project, words, *, ink=BLACK, rubric=RED, paper=CREAM, decorate=None, page_index=0):
    """Ink a page again, with `words` in the rubric's colour. It maps the index of a line to indices of its words."""
    page = project.pages()[page_index]
    grey = project.image(page).astype(np.float32)
    lines = project.record(page).lines
    darkest, lightest = np.percentile(grey, (0.5, 40))
    cover = np.clip((lightest - grey) / (lightest - darkest), 0, 1)[..., None]
    inks = np.full((*grey.shape, 3), ink, np.uint8)
    for line, indices in words.items():
        boxes = word_boxes(lines[line])
        for index in indices:
            cv2.fillPoly(inks, [np.array(boxes[index].outline, np.int32)], rubric)
    ground = np.full_like(inks, paper)
    if decorate:
        decorate(ground, lines)
    pixels = (ground * (1 - cover) + inks * cover).astype(np.uint8)
    Image.fromarray(pixels).save(project.image_path(page), "JPEG", quality=85)
    return page
