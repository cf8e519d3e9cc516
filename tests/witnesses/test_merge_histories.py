"""Random histories of two copies of a project, checked against a plain account of who approved and replaced what.

Set ATHAR_HISTORIES to run more of them than the few that keep the tests quick.
"""

import os
import random
import shutil
import tempfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from samples import image, lines_of

from athar.domain import Line, Region, Status
from athar.domain.markup import Kind
from athar.errors import UserError
from athar.store import changes
from athar.workflows.importing import import_pages
from athar.workflows.layout import LayoutEditor, band_of
from athar.workflows.lines.replace_lines import store_readings
from athar.workflows.marking import Marking, Selected
from athar.workflows.merging import merge
from athar.workflows.models.installed import load_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.review import Review
from recognizer.geometry import Track, box, likely_angles
from recognizer.read_lines_with_onnx import Recognizer

STEPS = 50
WORDS = ["".join(letters) for letters in product("بجدرسصطعفكلمنهو", repeat=3)]
WAYS_TO_DECIDE = ["anew", "anew", "add", "doubt", "same", "clear"]
MOVES = [(2, 1), (-2, -1), (0, 35)]
REGIONS = [None, Region.MARGIN, Region.BODY]
AFTER_MERGING = ["nothing", "nothing", "again", "back"]
sides = st.sampled_from(["A", "B"])
places = st.integers(0, 5)


class QuickReader:
    """Reads other words from every outline, so that a text divides at ever new places."""

    def __init__(self):
        self.model = load_model()
        self._blank = Recognizer(self.model).read_strip(np.zeros((48, 48), np.uint8))

    def read(self, pixels, line):
        rng = np.random.default_rng(np.ravel(line.polygon))
        visual = " ".join(WORDS[number] for number in rng.integers(len(WORDS), size=rng.integers(1, 4)))
        angle = likely_angles(line.polygon, line.baseline, line.oriented)[0]
        return replace(self._blank, visual=visual, track=Track(angle, 0, 1))


@dataclass
class Account:
    """What has been done, as far as one copy knows."""

    approved: dict = field(default_factory=dict)
    """For each decision, its words."""
    replaced: dict = field(default_factory=dict)
    """For each decision, the words of earlier decisions that its author saw on the line."""
    undone: set = field(default_factory=set)
    marks: set = field(default_factory=set)
    removed_marks: set = field(default_factory=set)

    def learn(self, other):
        self.approved |= other.approved
        self.replaced |= other.replaced
        self.undone |= other.undone
        self.marks |= other.marks
        self.removed_marks |= other.removed_marks

    def words_in_force(self):
        standing = self.approved.keys() - self.undone
        replaced = {pair for decision in standing for pair in self.replaced[decision]}
        return {word for key in standing for word in self.approved[key] if (key, word) not in replaced}

    def decide(self, decision, text, seen):
        earlier = {(key, word) for key, words in self.approved.items() for word in words & seen}
        # Whatever the earlier decisions replaced stays replaced, even if one of them is undone elsewhere.
        self.replaced[decision] = earlier.union(*(self.replaced[key] for key, _ in earlier if key not in self.undone))
        self.approved[decision] = set(text.split())


def decided_words(record):
    return {word for entry in (record.decision, *record.rivals) if entry for word in entry.text.split()}


def outcome(project):
    return [
        (
            record.line,
            record.status,
            sorted((entry.status, entry.text) for entry in (record.decision, *record.rivals) if entry),
            sorted(mark.id for mark in record.marks(record.text)),
        )
        for record in lines_of(project)
    ]


def draft_words(project):
    return {word for record in lines_of(project) for word in (record.draft or "").split()}


class TwoCopies(RuleBasedStateMachine):
    def __init__(self, start, reader, totals):
        super().__init__()
        self.totals = totals
        self.folder = Path(tempfile.mkdtemp())
        self.copies = {side: Project(shutil.copytree(start, self.folder / side)) for side in "AB"}
        self.accounts = {side: Account() for side in "AB"}
        self.reader = reader
        self.numbers = count()
        self.changed = "A"
        self.typed = set()

    def teardown(self):
        for project in self.copies.values():
            project.close()
        shutil.rmtree(self.folder)

    def fresh_words(self, how_many):
        return " ".join(WORDS[next(self.numbers) * 227 % len(WORDS)] + "ي" for _ in range(how_many))

    def review(self, side):
        self.changed = side
        return Review(self.copies[side], side)

    def line(self, side, place):
        lines = lines_of(self.copies[side])
        return lines[place % len(lines)]

    def edit_layout(self, side, change):
        project = self.copies[side]
        with suppress(UserError):
            change(LayoutEditor(self.review(side), project.pages()[0], reader=self.reader))

    @rule(side=sides, place=places, how=st.sampled_from(WAYS_TO_DECIDE))
    def decide(self, side, place, how):
        record = self.line(side, place)
        before = record.decision.text if record.decision else ""
        texts = {"add": f"{before} {self.fresh_words(1)}", "same": before, "clear": ""}
        text = texts.get(how, self.fresh_words(3))
        decided = self.review(side).decide(record, text, Status.DOUBTFUL if how == "doubt" else Status.APPROVED)
        self.accounts[side].decide(decided.head, text, decided_words(record))

    @rule(side=sides, place=places, is_cleared=st.booleans())
    def draft(self, side, place, is_cleared):
        record = self.line(side, place)
        text = record.text if is_cleared else self.fresh_words(2)
        self.review(side).save_draft(record, text)
        if not is_cleared:
            self.typed.update(text.split())

    @rule(side=sides, place=places)
    def mark(self, side, place):
        selected = Selected(self.line(side, place), 0, 0)
        self.accounts[side].marks.add(Marking(self.review(side)).add(Kind.NOTE, [selected], self.fresh_words(1)))

    @rule(side=sides, place=places)
    def unmark(self, side, place):
        record = self.line(side, place)
        for mark in record.marks(record.working_text)[:1]:
            Marking(self.review(side)).remove(record, mark.id)
            self.accounts[side].removed_marks.add(mark.id)

    @rule(side=sides, place=places)
    def split(self, side, place):
        record = self.line(side, place)
        self.edit_layout(side, lambda editor: editor.split(record.line.id, tuple(band_of(record).centre)))

    @rule(side=sides, place=places)
    def join(self, side, place):
        first, second = self.line(side, place), self.line(side, place + 1)
        self.edit_layout(side, lambda editor: editor.merge(first.line.id, second.line.id))

    @rule(side=sides, place=places, by=st.sampled_from(MOVES))
    def move(self, side, place, by):
        self.edit_layout(side, lambda editor: editor.move(self.line(side, place).line.id, by))

    @rule(side=sides, quarters=st.sampled_from([1, 2, 3]))
    def turn(self, side, quarters):
        self.edit_layout(side, lambda editor: editor.turn(quarters))

    @rule(side=sides, place=places)
    def delete(self, side, place):
        # One line is always left, so that every other step has something to act on.
        if len(lines_of(self.copies[side])) > 2:
            self.edit_layout(side, lambda editor: editor.delete(self.line(side, place).line.id))

    @rule(side=sides, place=places, position=places, region=st.sampled_from(REGIONS))
    def rearrange(self, side, place, position, region):
        line_id = self.line(side, place).line.id
        self.edit_layout(side, lambda e: e.set_region(line_id, region) if region else e.reorder(line_id, position))

    @rule(side=sides)
    def undo_layout(self, side):
        self.edit_layout(side, lambda editor: editor.undo())

    @rule(side=sides)
    def undo(self, side):
        with suppress(UserError):
            record = self.review(side).undo()
            if record:
                undone = next(entry for entry in record.log if entry.id == record.log[-1].undoes)
                self.accounts[side].undone.add(undone.id)
                self.accounts[side].removed_marks |= {undone.mark.id} if undone.mark else set()

    @rule(side=sides, afterwards=st.sampled_from(AFTER_MERGING))
    def merge(self, side, afterwards):
        other = "B" if side == "A" else "A"
        self.take_in(side, other)
        merged = outcome(self.copies[side])
        if afterwards == "again":
            self.take_in(side, other)
            assert outcome(self.copies[side]) == merged
        elif afterwards == "back":
            has_drafts = any(record.draft is not None for each in self.copies.values() for record in lines_of(each))
            self.take_in(other, side)
            self.nothing_is_lost()
            self.changed = side
            # A line that one copy has removed stays in the other for the sake of its draft.
            assert has_drafts or outcome(self.copies[other]) == merged

    def take_in(self, side, other):
        typed = self.typed & draft_words(self.copies[side])
        merged = merge(self.copies[side], self.copies[other].path, Report())
        self.totals.update(merges=1, with_conflicts=merged.conflicts > 0, with_other_lines=merged.pages)
        self.accounts[side].learn(self.accounts[other])
        self.changed = side
        assert typed <= {word for record in lines_of(self.copies[side]) for word in record.working_text.split()}

    @invariant()
    def nothing_is_lost(self):
        account = self.accounts[self.changed]
        project = self.copies[self.changed]
        lines = lines_of(project)
        assert account.words_in_force() <= set().union(*map(decided_words, lines))
        present = {mark.id for record in lines for mark in record.marks(record.text)}
        assert account.marks - account.removed_marks <= present
        assert all(r.status is (r.decision.status if r.decision else Status.UNREVIEWED) for r in lines)


@pytest.fixture
def new_copies(empty, tmp_path):
    """Makes two copies of a project of one page, on which two pairs of lines stand side by side."""
    import_pages(empty, [image(tmp_path / "page.png")], Report())
    page = empty.pages()[0]
    reader = QuickReader()
    with empty.database.writing() as connection:
        for number, (left, top) in enumerate([(200, 40), (20, 40), (200, 110), (20, 110), (110, 180)]):
            baseline = ((left, top + 20), (left + 170, top + 20))
            line = Line(f"l{number}", box(left, top, left + 170, top + 30), baseline, oriented=True)
            changes.add_line(connection, page.id, line, number)
    with empty.database.writing() as connection:
        read = [replace(record, reading=reader.read(None, record.line)) for record in lines_of(empty)]
        store_readings(connection, [reader.model], read)
    empty.save_copy(tmp_path / "Start.athar", Report())
    return lambda totals: TwoCopies(tmp_path / "Start.athar", reader, totals)


def test_no_history_of_two_copies_loses_an_approved_word_a_draft_or_a_mark(new_copies):
    short_run = settings(max_examples=15, stateful_step_count=STEPS)
    run_state_machine_as_test(lambda: new_copies(Counter()), settings=short_run)


def take_random_step(copies, rng):
    """Hypothesis leaves most kinds of step out of any one history. Here all occur, and decisions most often."""
    side = rng.choice("AB")
    place = rng.randrange(6)
    steps = [
        (7, lambda: copies.decide(side, place, rng.choice(WAYS_TO_DECIDE))),
        (1, lambda: copies.draft(side, place, rng.random() < 0.5)),
        (2, lambda: copies.mark(side, place)),
        (1, lambda: copies.unmark(side, place)),
        (2, lambda: copies.split(side, place)),
        (3, lambda: copies.join(side, place)),
        (2, lambda: copies.move(side, place, rng.choice(MOVES))),
        (0.7, lambda: copies.turn(side, rng.choice([1, 2, 3]))),
        (1, lambda: copies.delete(side, place)),
        (1, lambda: copies.rearrange(side, place, rng.randrange(6), rng.choice(REGIONS))),
        (3, lambda: copies.undo_layout(side)),
        (2, lambda: copies.undo(side)),
        (3, lambda: copies.merge(side, rng.choice(AFTER_MERGING))),
    ]
    (step,) = rng.choices([step for _, step in steps], [weight for weight, _ in steps])
    step()


def test_histories_with_every_kind_of_step_lose_nothing(new_copies):
    totals = Counter()
    for seed in range(int(os.environ.get("ATHAR_HISTORIES", "25"))):
        rng = random.Random(seed)
        copies = new_copies(totals)
        try:
            for _ in range(STEPS):
                take_random_step(copies, rng)
                copies.nothing_is_lost()
        except AssertionError as error:
            error.add_note(f"The seed is {seed}.")
            raise
        finally:
            copies.teardown()
    print(dict(totals))
    assert totals["with_conflicts"] and totals["with_other_lines"]
