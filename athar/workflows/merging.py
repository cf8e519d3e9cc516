"""Taking in a colleague's copy of the project: their decisions, markup and changes of layout."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import count
from pathlib import Path

from athar.domain import Action, Decision, LineRecord, Page, new_id
from athar.domain.heritage import Heritage, shares
from athar.domain.joining import joined, state
from athar.domain.layout import turned_page
from athar.domain.layout_merge import Copy, PageMerge, handed_on
from athar.domain.markup import REPLACEMENTS
from athar.errors import InputError
from athar.store import changes, exchange, records
from athar.store.database import Connection
from athar.store.exchange import Holdings
from athar.workflows import describing
from athar.workflows.project import Project
from athar.workflows.report import Report
from athar.workflows.succession import revive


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


def _in_conflict(connection: Connection, logs: Mapping[str, Sequence[Decision]]) -> set[str]:
    waiting = records.merged_and_waiting(connection)
    return {key for key in waiting if state(logs[key]).rivals}


def conflicts(project: Project) -> list[tuple[Page, LineRecord]]:
    """In reading order."""
    with project.database.reading() as connection:
        pages = set(records.merged_and_waiting(connection).values())
    return [(page, r) for page in project.pages() if page.id in pages for r in project.record(page).lines if r.rivals]


def _copies(held: Holdings) -> dict[str, Copy]:
    own = defaultdict(list)
    for line in held.lines.values():
        own[line.page_id].append(line)
    return {
        key: Copy(
            stored.page, [n.line for n in own[key] if not n.retired], {n.line.id for n in own[key]}, held.edits[key]
        )
        for key, stored in held.pages.items()
    }


class _Merge:
    def __init__(self, connection: Connection, source: Connection, report: Report) -> None:
        self._connection, self._source, self._report = connection, source, report
        self._ours, self._theirs = exchange.holdings(connection), exchange.holdings(source)
        self._parents: dict[str, set[str]] = defaultdict(set)
        for line_id, parent in (*self._ours.lineage, *self._theirs.lineage):
            self._parents[line_id].add(parent)
        self._logs: dict[str, list[Decision]] = defaultdict(list)
        self._flagged: set[str] = set()

    def _add_pages(self) -> None:
        names = {stored.page.name for stored in self._ours.pages.values()}
        for key, stored in self._theirs.pages.items():
            if (own := self._ours.pages.get(key)) is None:
                choices = (stored.page.name + f"-{number}" * (number > 1) for number in count(1))
                names.add(name := next(choice for choice in choices if choice not in names))
                if name != stored.page.name:
                    self._report.warn(f"Each copy has imported its own page {stored.page.name}; theirs is now {name}.")
                changes.put_page(self._connection, replace(stored, page=replace(stored.page, name=name)))
            elif stored.page.folio and not own.page.folio:
                self._ours.pages[key] = replace(
                    own, page=replace(own.page, folio=stored.page.folio), folio_given=stored.folio_given
                )
                changes.put_page(self._connection, self._ours.pages[key])

    def _add_evidence(self) -> None:
        ours, theirs = self._ours, self._theirs
        exchange.add_retired(self._connection, (held for key, held in theirs.lines.items() if key not in ours.lines))
        unread = (
            held.reading for key, held in theirs.lines.items() if key not in ours.lines or not ours.lines[key].reading
        )
        exchange.copy_readings(self._source, self._connection, list(filter(None, unread)))
        links = set(ours.lineage)
        for link in (link for link in dict.fromkeys(theirs.lineage) if link not in links):
            changes.add_lineage(self._connection, *link)
        for key, texts in theirs.transcripts.items():
            changes.add_transcripts(
                self._connection, key, [text for text in texts if text not in ours.transcripts[key]]
            )

    def _ancestors(self, line_id: str) -> set[str]:
        found, latest = set[str](), {line_id}
        while latest := {parent for each in latest for parent in self._parents[each]} - found:
            found |= latest
        return found

    def _news(self, line_id: str) -> Iterator[Decision]:
        """The entries of a copy that still has the line, which the other does not know."""
        for own, other in ((self._ours, self._theirs), (self._theirs, self._ours)):
            if line_id in own.lines and not own.lines[line_id].retired:
                seen = {entry.id for entry in other.logs[line_id]}
                yield from (e for e in own.logs[line_id] if e.id not in seen and e.action is not Action.MERGE)

    def _worked_on(self, line_id: str) -> bool:
        return any(self._news(line_id))

    def _record(self, line_id: str) -> LineRecord:
        current = records.page_of(self._connection, line_id)
        found = (records.line_record if current else records.retired_record)(self._connection, line_id)
        return replace(found, log=tuple(self._logs[line_id]), draft=None if not current else found.draft)

    def _pass_drafts(self, page: PageMerge, before: Copy) -> None:
        """Unapproved text on a line that goes passes to its heirs. If it has none, the line stays."""
        kept = {line.id for line in page.lines} | {line.id for old, _ in page.replaced(before) for line in old}
        for line in before.lines:
            if line.id not in kept and records.retired_record(self._connection, line.id).draft is not None:
                revive(self._connection, line.id)
        for old, new in page.replaced(before):
            own = [records.retired_record(self._connection, line.id) for line in old]
            if any(record.draft is not None for record in own):
                heirs = [self._record(line.id) for line in new]
                for heir, share in zip(heirs, shares(list(map(Heritage.of, own)), heirs), strict=True):
                    changes.put_draft(self._connection, heir.line.id, share.text)

    def _lay_out(self, key: str, ours: Copy | None, theirs: Copy) -> bool:
        """Say whether the page's lines have changed."""
        for edit in theirs.news(ours) if ours else theirs.edits:
            changes.add_layout_edit(self._connection, key, edit)
        if ours is None:
            exchange.lay_out(self._connection, key, theirs.lines)
            return True
        if (ours.lines, ours.page.turns) == (theirs.lines, theirs.page.turns):
            return False
        page, stored = PageMerge(ours, theirs, self._ancestors, self._worked_on), self._ours.pages[key]
        exchange.lay_out(self._connection, key, page.lines)
        turned = turned_page(stored.page, page.first.page.turns - stored.page.turns)
        changes.put_page(self._connection, replace(stored, page=turned, searched=stored.searched or bool(page.lines)))
        if page.overruled:
            self._report.warn(f"Both copies changed the same lines of page {turned.name}. The later change stands.")
        for old, new in page.left_behind():
            parents, heirs = ([self._record(line.id) for line in lines] for lines in (old, new))
            descends = all(self._ancestors(heir.id) & {line.id for line in old} for heir in new)
            anew = any(entry.settles or entry.undoes for line in old for entry in self._news(line.id))
            for heir, entries in handed_on(parents, heirs, descends, anew).items():
                known = {entry.id for entry in self._logs[heir]}
                self._logs[heir] = joined([*self._logs[heir], *(entry for entry in entries if entry.id not in known)])
                self._flagged |= {heir} if state(self._logs[heir]).decision else set()
                for parent in {line.id for line in old} - self._ancestors(heir):
                    changes.add_lineage(self._connection, heir, parent)
        self._pass_drafts(page, ours)
        return page.lines != ours.lines

    def _add_description(self) -> None:
        own, other = (
            describing.parsed(records.setting(each, describing.SETTING)) for each in (self._connection, self._source)
        )
        filled = {item.name: getattr(own, item.name) or getattr(other, item.name) for item in fields(own)}
        named = dict(own.witnesses)
        for siglum, name in other.witnesses:
            names = sorted({*named.get(siglum, name).split(" | "), *name.split(" | ")})
            named[siglum] = " | ".join(names)
            if names[1:]:
                self._report.warn(f"The siglum {siglum} stands for more than one witness: {named[siglum]}.")
        filled["witnesses"] = tuple(named.items())
        for key, value in filled.items():
            if isinstance(value, str) and getattr(other, key) not in ("", value):
                self._report.warn(
                    f"The description keeps your {value}, where the other copy has {getattr(other, key)}."
                )
        if (both := replace(own, **filled)) != own:
            changes.put_setting(self._connection, describing.SETTING, describing.serialised(both))

    def _point_out(self) -> None:
        """What differs and is no conflict of decisions, so that no one takes it to have been merged."""
        ours, theirs = self._ours, self._theirs
        pairs = [(stored.page, theirs.pages[key].page) for key, stored in ours.pages.items() if key in theirs.pages]
        if [own.id for own, _ in pairs] != [key for key in theirs.pages if key in ours.pages]:
            self._report.warn("The other copy has its pages in another order. Yours stays.")
        if names := [own.name for own, its in pairs if own.aside != its.aside or its.folio not in ("", own.folio)]:
            listed = ", ".join(names[:20])
            self._report.warn(
                f"The other copy numbers these pages or sets them aside otherwise; yours stays: {listed}."
            )
        drafted, doubled = records.drafted(self._connection), list[str]()
        for key, log in self._logs.items():
            new = log[len(ours.logs[key]) :]
            if (any(entry.mark for entry in new) or (new and key in drafted)) and (
                page := records.page_of(self._connection, key)
            ):
                record = records.line_record(self._connection, key)
                marks = [(m.kind, m.start, m.end) for m in record.marks(record.text) if m.kind in REPLACEMENTS]
                if len(set(marks)) < len(marks) or (record.draft is not None and any(e.settles for e in new)):
                    doubled.append(f"{(ours.pages | theirs.pages)[page].page.name} {record.line.name}")
        if doubled:
            listed = ", ".join(doubled[:20])
            self._report.warn(
                f"Their work and your correction or unapproved edit now stand on the same words: {listed}."
            )

    def run(self) -> Merged:
        ours, theirs = self._ours, self._theirs
        self._add_pages()
        self._add_evidence()
        self._add_description()
        taken = 0
        for key in ours.logs.keys() | theirs.logs.keys():
            known = {entry.id for entry in ours.logs[key]}
            new = [entry for entry in theirs.logs[key] if entry.id not in known]
            self._logs[key], taken = joined([*ours.logs[key], *new]) if new else ours.logs[key], taken + len(new)
        own, changed = _copies(ours), 0
        for number, (key, copy) in enumerate(_copies(theirs).items()):
            self._report.progress(number, len(theirs.pages), "Merging")
            changed += self._lay_out(key, own.get(key), copy)
        exchange.add_entries(self._connection, {key: log[len(ours.logs[key]) :] for key, log in self._logs.items()})
        for key, held in theirs.lines.items():
            # A new line needs a second look if it did there, and nothing has been added to its log.
            if held.second_look and len(theirs.logs[key]) == len(self._logs[key]) and key not in ours.lines:
                self._flagged.add(key)
        exchange.set_second_look(self._connection, self._flagged, True)
        self._point_out()
        return Merged(taken, changed, len(_in_conflict(self._connection, self._logs)))


def merge(project: Project, path: Path, report: Report) -> Merged:
    """All or nothing. Where both have decided a line differently, neither holds until someone decides again."""
    merged = _merge(project, path, report)
    if path.resolve() in project.stray_copies():
        (project.path / "backups").mkdir(exist_ok=True)
        path.replace(project.path / "backups" / f"merged-{new_id()[:6]}-{path.name}")
    return merged


def _merge(project: Project, path: Path, report: Report) -> Merged:
    with Project(path) as other:
        if other.database.path.samefile(project.database.path):
            raise InputError(f"{path} is this very project; choose your colleague's copy of it.")
        if other.setting("id") != project.setting("id"):
            raise InputError(f"{path} is not a copy of {project.title}, so the two have no lines in common.")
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
                if drafts := len(records.drafted(source)):
                    report.warn(
                        f"The other copy has unapproved edits, which are not taken in. Lines with them: {drafts}."
                    )
                return _Merge(connection, source, report).run()
        except BaseException:
            for image in added:
                image.unlink(missing_ok=True)
            raise
