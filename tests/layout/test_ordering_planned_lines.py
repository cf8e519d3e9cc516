"""Lines are put in order by their places and their direction."""

from dataclasses import replace

import pytest

from athar.domain import Line, LineRecord, Page, PageRecord, Region
from athar.workflows.layout.order_lines import order_by_columns
from athar.workflows.layout.planned_layout import PlannedLayout
from athar.workflows.layout.set_line_types import set_line_types
from recognizer.direction import Direction
from recognizer.geometry import box


def planned(direction, **shapes):
    lines = [Line(name, box(*shape), block="r", direction=direction) for name, shape in shapes.items()]
    return PlannedLayout(PageRecord(Page("p", 1000, 1000, None), tuple(map(LineRecord, lines))))


def names(plan):
    return " ".join(record.line.name for record in plan.lines)


@pytest.mark.parametrize(("direction", "order"), [(Direction.RTL, "cba"), (Direction.LTR, "abc")])
def test_three_columns_between_a_heading_and_prose_are_ordered_in_their_direction(direction, order):
    shapes = {
        f"{column}{row}": (left, 100 + 50 * row, left + 280 - 30 * row, 140 + 50 * row)
        for row in range(3)
        for column, left in zip("abc", (20, 340, 660), strict=True)
    }
    prose = {f"prose{row}": (20, 300 + 50 * row, 940, 340 + 50 * row) for row in range(5)}
    plan = planned(direction, **shapes, title=(100, 30, 900, 70), **prose)
    order_by_columns(plan, plan.lines)
    assert names(plan) == " ".join(["title", *(f"{column}{row}" for column in order for row in range(3)), *prose])


@pytest.mark.parametrize(("direction", "order"), [(Direction.RTL, "right left"), (Direction.LTR, "left right")])
def test_a_line_enters_the_body_on_the_side_that_its_direction_gives(direction, order):
    plan = planned(direction, left=(20, 100, 400, 140), right=(500, 100, 900, 140))
    plan.lines[1] = replace(plan.lines[1], line=replace(plan.lines[1].line, region=Region.MARGIN))
    set_line_types(plan, plan.lines[1:], Region.BODY)
    assert names(plan) == order
