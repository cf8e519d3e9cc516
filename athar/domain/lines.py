"""Pages, lines, the evidence for them, and what a person decided."""

import re
import uuid
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from enum import StrEnum
from functools import cached_property

from athar.domain.advice import Advice, Entry, Proposal, Source
from athar.domain.library import Citation
from athar.domain.markup import POINTS, Kind, Mark
from athar.errors import InputError
from recognizer.direction import Direction
from recognizer.geometry import Points, likely_angles
from recognizer.layout.region import Region as Region
from recognizer.messages import Message
from recognizer.reading import Reading
from recognizer.text import tidy

LONGEST_TEXT = 10_000
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
"""This pattern matches the characters that XML cannot hold."""
_THE_TEXT = Message("The text")


def new_id() -> str:
    return uuid.uuid4().hex


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def storable(text: str, what: Message = _THE_TEXT) -> str:
    """Text in its stored form, refused if some export could not carry it."""
    if len(text) > LONGEST_TEXT:
        raise InputError(
            Message("{0} is longer than the {1} characters that a line may have.", what, f"{LONGEST_TEXT:,}")
        )
    text = tidy(text)
    if found := UNWRITABLE.search(text):
        raise InputError(
            Message("{0} holds the control character U+{1}; remove it and try again.", what, f"{ord(found[0]):04X}")
        )
    return text


def storable_name(name: str) -> str:
    """Return a file's name as text that can be stored and exported."""
    return tidy(UNWRITABLE.sub("_", name)) or "_"


class Status(StrEnum):
    UNREVIEWED = "unreviewed"
    APPROVED = "approved"
    DOUBTFUL = "doubtful"
    ILLEGIBLE = "illegible"

    @property
    def message(self) -> Message:
        """Return the status as a word that the window can translate, for use inside other messages."""
        return _STATUS_WORDS[self]


_STATUS_WORDS = {
    Status.UNREVIEWED: Message("unreviewed"),
    Status.APPROVED: Message("approved"),
    Status.DOUBTFUL: Message("doubtful"),
    Status.ILLEGIBLE: Message("illegible"),
}


class Action(StrEnum):
    DECIDE = "decide"
    IMPORT = "import"
    """A decision made elsewhere, which the user vouched for when importing it."""
    INHERIT = "inherit"
    """The decision of the line that this one replaced."""
    ACCEPT = "accept"
    REJECT = "reject"
    NOTE = "note"
    """A source's variant, noted for the apparatus."""
    SUPERSEDE = "supersede"
    """Typing in one window took the place of a draft from another, which the entry keeps."""
    MARK = "mark"
    UNMARK = "unmark"
    REPLACE = "replace"
    """A replacement in the decided text, which keeps its status."""
    EDIT = "edit"
    """A replacement in text that is not yet approved. It changes the draft, and the entry keeps the one before."""
    MERGE = "merge"
    """Where the log of a colleague's copy joins this one."""
    UNDO = "undo"


@dataclass(frozen=True)
class Page:
    name: str
    width: int
    height: int
    image: str | None
    """The image's file name, if the page has one."""
    id: str = field(default_factory=new_id)
    folio: str = ""
    label: str = ""
    """What the library that holds the manuscript calls this image."""
    turns: int = 0
    """Quarter turns clockwise from the image to the page, which the size and the lines refer to."""
    aside: bool = False
    """It is kept, but is not read, reviewed or exported."""


@dataclass(frozen=True)
class Line:
    """A line's geometry never changes: new geometry makes a new line that descends from it."""

    name: str
    """The id that it came with, unique on its page."""
    polygon: Points
    """Empty where the line has no usable geometry."""
    baseline: Points = ()
    region: Region = Region.BODY
    block: str = ""
    """The id of the text region that it came in."""
    direction: Direction = Direction.RTL
    id: str = field(default_factory=new_id)
    oriented: bool = False
    """Its baseline is known to run from left to right of the upright line."""
    found: bool = False
    """The line finder drew it."""


@dataclass(frozen=True)
class Transcript:
    """Text that came with an imported file, and what that file said of it."""

    text: str
    origin: str
    by_machine: bool = False
    status: Status = Status.UNREVIEWED
    reviewer: str | None = None
    time: datetime | None = None


@dataclass(frozen=True)
class Decision:
    """One entry in a line's log. `status` and `text` are the line's, once the entry is made."""

    action: Action
    status: Status
    text: str
    reviewer: str
    follows: str | None
    proposal: Proposal | None = None
    undoes: str | None = None
    draft: str | None = None
    """The unapproved text that stood in the editor just before."""
    time: datetime = field(default_factory=now)
    id: str = field(default_factory=new_id)
    mark: Mark | None = None
    batch: str | None = None
    """Shared by entries that were made in one step, and are undone in one."""
    joins: str | None = None
    """For a merge, the other entry that it follows."""

    @property
    def settles(self) -> bool:
        return self.action in (Action.DECIDE, Action.IMPORT, Action.INHERIT, Action.REPLACE)


@dataclass(frozen=True)
class LineRecord:
    """A line with all that is known of it. Sequences run from oldest to newest."""

    line: Line
    reading: Reading | None = None
    """From the latest run."""
    transcripts: tuple[Transcript, ...] = ()
    log: tuple[Decision, ...] = ()
    draft: str | None = None
    second_look: bool = False
    """Its outline changed after it was decided or edited."""
    advice: Advice = Advice()
    """Empty until a `Counsel` has been asked."""
    ancestry: tuple[Decision, ...] = ()
    """The logs of the lines that it descends from. Filled only for an audit."""
    second_reading: Proposal | None = None
    """By the project's second model, if it has one."""

    @property
    def head(self) -> str | None:
        """The entry that the next one has to follow."""
        return self.log[-1].id if self.log else None

    @cached_property
    def standing(self) -> tuple[Decision, ...]:
        """The decisions and remarks that have not been undone."""
        undone = {entry.undoes for entry in self.log}
        return tuple(
            entry
            for entry in self.log
            if entry.id not in undone and entry.action not in (Action.UNDO, Action.SUPERSEDE, Action.MERGE)
        )

    @cached_property
    def _last_words(self) -> list[Decision]:
        """The decisions in force that no later one knew of: one, unless copies of the project were merged."""
        standing, found = {entry.id for entry in self.standing if entry.settles}, list[Decision]()
        overruled: set[str | None] = set()
        merged = any(entry.joins for entry in self.log)
        for entry in reversed(self.log):
            if entry.id in standing and entry.id not in overruled and (merged or not found):
                found.append(entry)
            if entry.id in standing or entry.id in overruled:
                overruled |= {entry.follows, entry.joins}
        return sorted((e for e in found if e.status is not Status.UNREVIEWED), key=lambda e: (e.time, e.id))

    @property
    def rivals(self) -> tuple[Decision, ...]:
        """Decisions that differ, made in copies of the project with no knowledge of each other."""
        wordings = {(entry.status, entry.text): entry for entry in self._last_words}
        return tuple(wordings.values()) if len(wordings) > 1 else ()

    @property
    def decision(self) -> Decision | None:
        """The entry that gave the line its status and text, unless it is unreviewed. In a conflict neither does."""
        return self._last_words[-1] if self._last_words and not self.rivals else None

    @property
    def status(self) -> Status:
        return self.log[-1].status if self.log else Status.UNREVIEWED

    @property
    def text(self) -> str:
        """The decided text; failing that the visual reading, or else the newest imported text."""
        if self.status is not Status.UNREVIEWED:
            return self.log[-1].text
        if self.reading:
            return self.reading.visual
        return self.transcripts[-1].text if self.transcripts else ""

    @property
    def angles(self) -> tuple[float, ...]:
        """The angle at which it was read; until then, those at which its outline may stand upright."""
        line = self.line
        return (
            (self.reading.track.angle,) if self.reading else likely_angles(line.polygon, line.baseline, line.oriented)
        )

    @property
    def direction(self) -> Direction:
        """Right to left, unless its file or the model that read it says otherwise."""
        return (
            self.reading.posteriors.codec.direction
            if self.reading and self.line.direction is Direction.RTL
            else self.line.direction
        )

    @property
    def edit_waits(self) -> bool:
        """The line was decided, and its text has been edited since."""
        return self.status is not Status.UNREVIEWED and self.draft not in (None, self.text)

    @property
    def waits_for_review(self) -> bool:
        """The line is unreviewed, or its outline or its text has changed since it was decided."""
        return self.status is Status.UNREVIEWED or self.second_look or self.edit_waits

    @property
    def is_ground_truth(self) -> bool:
        """A person has approved this text for this very outline, and has not edited it since."""
        return self.status is Status.APPROVED and bool(self.text and self.line.polygon) and not self.waits_for_review

    @property
    def working_text(self) -> str:
        return self.text if self.draft is None else self.draft

    def as_draft(self, text: str) -> str | None:
        """None if it is the line's text already, unless a reading has yet to come and take that text's place."""
        return None if text == self.text and (self.reading or self.decision) else text

    def outline(self, entry: Entry) -> Points:
        """Where an entry's ink is on the page."""
        if self.reading is None:
            return ()
        return self.reading.track.outline(self.line.polygon, entry.first_frame, entry.end_frame)

    @property
    def standing_advice(self) -> Advice:
        """Without any change that was part of a suggestion that the scholar has rejected."""
        refused = [set(proposal.text.split()) for proposal in self.rejected if proposal.source is Source.LANGUAGE]

        def stands(old: str, new: str) -> bool:
            added = set(new.split()) - set(old.split())
            return not any(added & words or not added for words in refused)

        def sifted(entry: Entry) -> Entry:
            wording = " ".join(new if stands(old, new) else old for old, new in entry.changes)
            return replace(entry, suggested=None if wording == entry.text else wording)

        return replace(self.advice, entries=tuple(map(sifted, self.advice.entries)))

    @cached_property
    def remarks(self) -> tuple[Decision, ...]:
        """The marks and variants that have not been removed, and the evidence accepted or rejected."""
        removed = {entry.mark.id for entry in self.standing if entry.mark and entry.action is Action.UNMARK}
        made = (entry for entry in self.standing if entry.proposal or entry.mark)
        return tuple(entry for entry in made if (entry.mark or entry).id not in removed)

    def marks(self, text: str) -> list[Mark]:
        """Return the line's markup and noted variants as they lie on this wording of it, oldest first.

        Identical marks count as one. The lowest id stands for them, so that every line and every copy takes the same.
        Anchors at one place are kept apart, because each may be for other marginal lines.
        """
        found: dict[object, Mark] = {}
        for mark in self.marks_with_repeats(text):
            key = mark.id if mark.kind is Kind.ANCHOR else mark.content
            if key not in found or mark.id < found[key].id:
                found[key] = mark
        return list(found.values())

    def marks_with_repeats(self, text: str) -> list[Mark]:
        """Return every mark in force, even those that colleagues have made alike."""
        found: dict[str, Mark] = {}
        for entry in self.remarks:
            if (variant := entry.proposal) and entry.action is Action.NOTE:
                place = text, *variant.anchor(text)
                found[entry.id] = Mark(Kind.VARIANT, entry.id, *place, variant.text, variant.origin, variant.citation)
            elif entry.mark:
                mark = entry.mark.on(text)
                # Two lines that were merged may each have had a piece of it.
                other = mark if mark.kind in POINTS else found.get(mark.id, mark)
                found[mark.id] = replace(mark, start=min(mark.start, other.start), end=max(mark.end, other.end))
        return list(found.values())

    def _proposals(self, action: Action) -> list[Proposal]:
        return [entry.proposal for entry in self.remarks if entry.action is action and entry.proposal]

    @property
    def rejected(self) -> list[Proposal]:
        return self._proposals(Action.REJECT)

    @property
    def rejected_passages(self) -> set[Citation | None]:
        return {proposal.citation for proposal in self.rejected if proposal.source is Source.PARALLEL}

    @property
    def variants(self) -> list[Proposal]:
        return self._proposals(Action.NOTE)

    @property
    def citations(self) -> list[Citation]:
        """The sources that the scholar accepted wording from, or noted a variant of."""
        used = (*self._proposals(Action.ACCEPT), *self.variants)
        return list(dict.fromkeys(proposal.citation for proposal in used if proposal.citation))


@dataclass(frozen=True)
class PageRecord:
    page: Page
    lines: tuple[LineRecord, ...]
    """In reading order."""
