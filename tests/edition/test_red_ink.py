from dataclasses import replace

import cv2
import numpy as np
import pytest
from rubrics import RED, colour_page

from athar.domain.markup import Kind
from athar.domain.word_boxes import word_boxes
from athar.workflows.lines.red_ink_proposals import PageRedInk
from athar.workflows.marking import Marking, Selected
from athar.workflows.review import Review


def proposed(project, page):
    red_ink = PageRedInk(project, page)
    lines = project.record(page).lines
    return [(index, mark.words) for index, line in enumerate(lines) for mark in red_ink.marks(line, line.text)]


def words_of(project, page, line):
    return project.record(page).lines[line].text.split()


@pytest.mark.parametrize(
    "colours",
    [
        {},
        {"ink": (105, 70, 40), "rubric": (150, 50, 30), "paper": (225, 200, 140)},
        {"rubric": (165, 60, 60), "paper": (205, 150, 140)},
        {"rubric": (225, 130, 60)},
        {"rubric": (225, 160, 150)},
        {"rubric": (95, 35, 40)},
    ],
    ids=["plain", "brown ink on yellow", "pink paper", "orange", "faded", "dark"],
)
def test_neighbouring_red_words_are_one_mark(project, colours):
    page = colour_page(project, {1: [0, 1, 4]}, **colours)
    words = words_of(project, page, 1)
    assert proposed(project, page) == [(1, " ".join(words[:2])), (1, words[4])]


def test_a_page_that_is_all_red_is_not_taken_for_brown(project):
    page = colour_page(project, {}, ink=RED)
    assert proposed(project, page) == list(enumerate(line.text for line in project.record(page).lines))


def test_grey_pages_and_other_inks_give_nothing(project):
    page = project.pages()[0]
    assert proposed(project, page) == []
    assert not PageRedInk(project, replace(page, image=None)).is_outdated_for(project.record(page).lines[0])
    colour_page(project, {1: [0, 1]}, rubric=(150, 120, 75))
    assert proposed(project, page) == []


def test_rules_stops_and_stains_do_not_make_black_words_red(project):
    def decorate(ground, lines):
        cv2.circle(ground, tuple(map(int, lines[3].line.baseline[0])), 150, (200, 140, 110), -1)
        for record in lines:
            corners = np.array(record.line.polygon)
            (left, top), (right, bottom) = corners.min(0), corners.max(0)
            for rule in (top + 3, top + 9):
                cv2.line(ground, (int(left), int(rule)), (int(right), int(rule)), RED, 3)
            for box in word_boxes(record)[1::3]:
                cv2.circle(ground, (int(np.min(box.outline, 0)[0]), int(top + bottom) // 2), 5, RED, -1)

    page = colour_page(project, {2: [3]}, decorate=decorate)
    assert proposed(project, page) == [(2, words_of(project, page, 2)[3])]


def test_proposals_lie_on_the_given_wording_and_a_stop_alone_is_none(project):
    page = colour_page(project, {1: [2]})
    line = project.record(page).lines[1]
    red_ink = PageRedInk(project, page)
    words = line.text.split()
    [mark] = red_ink.marks(line, " ".join(["ثم", *words[:2], words[2] + "ا", *words[3:]]))
    assert mark.words == words[2] + "ا"
    assert red_ink.marks(line, " ".join([*words[:2], "." * len(words[2]), *words[3:]])) == []
    assert red_ink.marks(line, " ") == []


def test_marked_and_dismissed_words_are_not_proposed_until_that_is_undone(project):
    page = colour_page(project, {1: [0, 1, 4]})
    words = words_of(project, page, 1)
    review = Review(project, "editor")
    line = project.record(page).lines[1]
    _, second = PageRedInk(project, page).marks(line, line.text)
    Marking(review).dismiss([(line, second)])
    line = review.latest(line)
    assert line.marks(line.text) == []
    Marking(review).add(Kind.RED, [Selected(line, 0, len(words[0]))])
    assert proposed(project, page) == [(1, words[1])]
    review.undo()
    review.undo()
    assert proposed(project, page) == [(1, " ".join(words[:2])), (1, words[4])]
