"""Taking in a colleague's copy of the project: their decisions, markup and changes of layout."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from athar.domain import Decision, Line, LineRecord, Page, new_id
from athar.domain.layout_edits import turned_page, turned_track
from athar.domain.log_joining import state
from athar.domain.markup import REPLACEMENTS
from athar.domain.merging.layout_merge import Group, PageMerge
from athar.domain.merging.page_copy import PageCopy
from athar.domain.merging.work_merge import merged_lines, merged_log
from athar.errors import InputError
from athar.store import changes, merge_queries, records
from athar.store.database import Connection
from athar.store.merge_queries import StoredLine
from athar.workflows.local_files.path_arguments import AnyPath, as_path
from athar.workflows.merging.description_and_page_order import MOST_NAMED, merge_descriptions, warn_of_page_differences
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message


@dataclass(frozen=True)
class Merged:
    entries: int
    pages: int
    conflicts: int

    def __str__(self) -> str:
        return (
            f"Entries taken in: {self.entries}. Pages that are new or have other lines: {self.pages}."
            f" Lines in conflict: {self.conflicts}."
        )


def conflicts(project: Project) -> list[tuple[Page, LineRecord]]:
    """In reading order."""
    with project.database.reading() as connection:
        pages = set(records.merged_and_waiting(connection).values())
    return [(page, r) for page in project.pages() if page.id in pages for r in project.record(page).lines if r.rivals]


class _Side:
    """One of the two projects as it was before the merge."""

    def __init__(self, connection: Connection, report: Report) -> None:
        self._connection = connection
        self.held = merge_queries.project_contents(connection, report.stop_if_cancelled)
        self._parents: dict[str, set[str]] = defaultdict(set)
        for line_id, parent in self.held.lineage:
            self._parents[line_id].add(parent)
        self._on_page: dict[str, list[StoredLine]] = defaultdict(list)
        for held in self.held.lines.values():
            self._on_page[held.page_id].append(held)

    def layout(self, page_id: str) -> list[Line]:
        return [held.line for held in self._on_page[page_id] if not held.retired]

    def page_copy(self, page_id: str, *, with_drafts: bool) -> PageCopy:
        lines = records.page_lines(self._connection, page_id)
        if not with_drafts:
            lines = tuple(replace(record, draft=None) for record in lines)
        logs = {held.line.id: self.held.logs[held.line.id] for held in self._on_page[page_id]}
        return PageCopy(self.held.pages[page_id].page, lines, logs, self._parents, self.held.edits[page_id])


class _Merge:
    """One merge, inside one transaction. The logs are built up in memory and written at the end."""

    def __init__(self, connection: Connection, source: Connection, report: Report) -> None:
        self._connection = connection
        self._source = source
        self._report = report
        self._our_side = _Side(connection, report)
        self._their_side = _Side(source, report)
        self._ours = self._our_side.held
        self._theirs = self._their_side.held
        self._logs: dict[str, list[Decision]] = {}
        self._second_looks: dict[str, bool] = {}
        self._links = set(self._ours.lineage)
        self._drafted = records.drafted(connection)

    def _add_pages(self) -> None:
        names = {stored.page.name for stored in self._ours.pages.values()}
        for page_id, stored in self._theirs.pages.items():
            own = self._ours.pages.get(page_id)
            if own is None:
                choices = (stored.page.name + f"-{number}" * (number > 1) for number in count(1))
                name = next(choice for choice in choices if choice not in names)
                names.add(name)
                if name != stored.page.name:
                    self._report.warn(
                        Message("Each copy has imported its own page {0}; theirs is now {1}.", stored.page.name, name)
                    )
                changes.put_page(self._connection, replace(stored, page=replace(stored.page, name=name)))
            elif stored.page.folio and not own.page.folio:
                numbered = replace(own, page=replace(own.page, folio=stored.page.folio), folio_given=stored.folio_given)
                self._ours.pages[page_id] = numbered
                changes.put_page(self._connection, numbered)

    def _link(self, line_id: str, parent_id: str) -> None:
        if (line_id, parent_id) not in self._links:
            self._links.add((line_id, parent_id))
            changes.add_lineage(self._connection, line_id, parent_id)

    def _add_evidence(self) -> None:
        """Add the other copy's lines, as removed ones for now, with their readings, lineage and imported texts."""
        new = [held for line_id, held in self._theirs.lines.items() if line_id not in self._ours.lines]
        merge_queries.add_retired(self._connection, new)
        read = {line_id for line_id, held in self._ours.lines.items() if held.reading}
        readings = [held.reading for key, held in self._theirs.lines.items() if held.reading and key not in read]
        merge_queries.copy_readings(self._source, self._connection, readings, self._report.stop_if_cancelled)
        for line_id, parent_id in self._theirs.lineage:
            self._link(line_id, parent_id)
        for line_id, texts in self._theirs.transcripts.items():
            self._report.stop_if_cancelled()
            own = self._ours.transcripts[line_id]
            changes.add_transcripts(self._connection, line_id, [text for text in texts if text not in own])

    def _merge_logs(self) -> int:
        """Join the two logs of every line, and return how many entries are new to us."""
        taken = 0
        for line_id in self._theirs.lines:
            self._report.stop_if_cancelled()
            own = self._ours.logs[line_id]
            other = self._theirs.logs[line_id]
            new = {entry.id for entry in other} - {entry.id for entry in own}
            if new:
                taken += len(new)
                self._logs[line_id] = merged_log(line_id, own, other)
        return taken

    def _add_turned_line(self, group: Group, record: LineRecord, line: Line, page_id: str) -> None:
        """Add the line that stands for `record` on the turned page, with its reading."""
        if line.id not in self._ours.lines and line.id not in self._theirs.lines:
            merge_queries.add_retired(self._connection, [StoredLine(line, page_id, True, False, None)])
            if record.reading:
                track = turned_track(record.reading.track, group.winner.page, group.turns)
                merge_queries.copy_latest_reading(self._connection, record.line.id, line.id, track)
        self._link(line.id, record.line.id)

    def _carry_work(self, group: Group, page_id: str, ours: PageCopy) -> None:
        """Give the group's lines the work from the lines that they replace."""
        for record, line, merged in zip(group.kept, group.lines, merged_lines(group, ours), strict=True):
            if line.id != record.line.id:
                self._add_turned_line(group, record, line, page_id)
            self._logs[line.id] = merged.log
            self._second_looks[line.id] = record.second_look or merged.has_new_text
            draft = self._their_joined_text(record.line.id, merged.log) if merged.draft is None else merged.draft
            changes.put_draft(self._connection, line.id, draft)
            present = [*self._ours.transcripts[line.id], *self._theirs.transcripts[line.id]]
            changes.add_transcripts(self._connection, line.id, [t for t in merged.transcripts if t not in present])
            for parent in group.replaced:
                self._link(line.id, parent.line.id)

    def _their_joined_text(self, line_id: str, log: Sequence[Decision]) -> str | None:
        """Return the whole text of a line that they joined from a decided and an undecided piece.

        Its decision covers only the one piece. The rest is in their draft, without which it would seem to be missing.
        """
        held = self._theirs.lines.get(line_id)
        decision = state(log).decision
        if held is None or held.retired or not held.second_look or decision is None or line_id in self._ours.lines:
            return None
        theirs = records.line_record(self._source, line_id)
        return theirs.draft if theirs.text == decision.text and decision.text in (theirs.draft or "") else None

    def _merge_layout(self, page_id: str) -> bool:
        """Give a page that both copies have its joint layout, and say whether our lines have changed."""
        ours = self._our_side.page_copy(page_id, with_drafts=True)
        theirs = self._their_side.page_copy(page_id, with_drafts=False)
        merged = PageMerge(ours, theirs)
        shared = {record.line.id for record in ours.lines} & {record.line.id for record in theirs.lines}
        for group in merged.groups:
            if not {record.line.id for record in group.kept} <= shared:
                self._carry_work(group, page_id, ours)
        merge_queries.lay_out(self._connection, page_id, merged.lines)
        stored = self._ours.pages[page_id]
        page = turned_page(stored.page, merged.turns - stored.page.turns)
        changes.put_page(self._connection, replace(stored, page=page, searched=stored.searched or bool(merged.lines)))
        if merged.overruled:
            names = ", ".join(line.name for line in merged.overruled[:MOST_NAMED])
            self._report.warn(
                Message(
                    "Both copies changed the outlines of {0} on page {1}. The later change stands.", names, page.name
                )
            )
        return merged.lines != self._our_side.layout(page_id)

    def _merge_page(self, page_id: str) -> bool:
        """Say whether the page is new, or now has other lines."""
        known = {edit.id for edit in self._ours.edits[page_id]}
        for edit in self._theirs.edits[page_id]:
            if edit.id not in known:
                changes.add_layout_edit(self._connection, page_id, edit)
        their_layout = self._their_side.layout(page_id)
        if page_id not in self._ours.pages:
            merge_queries.lay_out(self._connection, page_id, their_layout)
            self._second_looks |= {line.id: self._theirs.lines[line.id].second_look for line in their_layout}
            return True
        is_turned_alike = self._ours.pages[page_id].page.turns == self._theirs.pages[page_id].page.turns
        if is_turned_alike and self._our_side.layout(page_id) == their_layout:
            return False
        return self._merge_layout(page_id)

    def _has_doubled_work(self, record: LineRecord, new: Sequence[Decision]) -> bool:
        marks = [(mark.kind, mark.start, mark.end) for mark in record.marks(record.text) if mark.kind in REPLACEMENTS]
        is_corrected_twice = len(set(marks)) < len(marks)
        was_typed_in = record.line.id in self._drafted and record.draft is not None
        return is_corrected_twice or (was_typed_in and any(entry.settles for entry in new))

    def _warn_of_doubled_work(self, added: dict[str, list[Decision]]) -> None:
        pages = self._theirs.pages | self._ours.pages
        doubled = []
        for line_id, new in added.items():
            self._report.stop_if_cancelled()
            if line_id in self._drafted or any(entry.mark for entry in new):
                page_id = records.page_of(self._connection, line_id)
                record = records.line_record(self._connection, line_id) if page_id else None
                if page_id and record and self._has_doubled_work(record, new):
                    doubled.append(f"{pages[page_id].page.name} {record.line.name}")
        if doubled:
            listed = ", ".join(doubled[:MOST_NAMED])
            self._report.warn(
                Message("Their work and your correction or unapproved edit now stand on the same words: {0}.", listed)
            )

    def _warn_of_their_drafts(self) -> None:
        drafted = records.drafted(self._source)
        lines = [held for line_id, held in self._theirs.lines.items() if line_id in drafted]
        names = ", ".join(
            f"{self._theirs.pages[held.page_id].page.name} {held.line.name}" for held in lines[:MOST_NAMED]
        )
        if names:
            self._report.warn(Message("The other copy has unapproved edits, which are not taken in: {0}.", names))

    def _count_conflicts(self) -> int:
        waiting = records.merged_and_waiting(self._connection)
        return sum(bool(state(self._logs.get(line_id) or self._ours.logs[line_id]).rivals) for line_id in waiting)

    def run(self) -> Merged:
        self._add_pages()
        self._add_evidence()
        merge_descriptions(self._connection, self._source, self._report)
        taken = self._merge_logs()
        changed = 0
        for number, page_id in enumerate(self._theirs.pages):
            self._report.progress(number, len(self._theirs.pages), Message("Merging"))
            changed += self._merge_page(page_id)
        added = {line_id: log[len(self._ours.logs[line_id]) :] for line_id, log in self._logs.items()}
        merge_queries.add_entries(self._connection, added, self._report.stop_if_cancelled)
        merge_queries.set_second_looks(self._connection, self._second_looks)
        warn_of_page_differences(self._ours, self._theirs, self._report)
        self._warn_of_doubled_work(added)
        self._warn_of_their_drafts()
        return Merged(taken, changed, self._count_conflicts())


def merge(project: Project, path: AnyPath, report: Report) -> Merged:
    """All or nothing. Where both have decided a line differently, neither holds until someone decides again."""
    path = as_path(path)
    merged = _merge(project, path, report)
    if path.resolve() in project.stray_copies():
        (project.path / "backups").mkdir(exist_ok=True)
        path.replace(project.path / "backups" / f"merged-{new_id()[:6]}-{path.name}")
    return merged


def _merge(project: Project, path: Path, report: Report) -> Merged:
    project.database.require_writable()
    with Project(path, read_only=True) as other:
        if other.database.path.samefile(project.database.path):
            raise InputError(Message("{0} is this very project; choose your colleague's copy of it.", path))
        if other.setting("id") != project.setting("id"):
            raise InputError(
                Message("{0} is not a copy of {1}, so the two have no lines in common.", path, project.title)
            )
        report.progress(0, 0, Message("Checking the database"))
        if other.database.faults(report.stop_if_cancelled):
            raise InputError(Message("{0} is damaged; ask for another copy of it.", path))
        own = {page.id for page in project.pages()}
        images = {other.image_path(page) for page in other.pages() if page.image and page.id not in own}
        added = [
            project.path / "images" / image.name
            for image in images
            if not (project.path / "images" / image.name).exists()
        ]
        try:
            for image in images:
                project.keep_image(image, image.stem, image.suffix)
            with other.database.reading() as source, project.database.writing() as connection:
                return _Merge(connection, source, report).run()
        except BaseException:
            for image in added:
                image.unlink(missing_ok=True)
            raise
