"""One layout for a page from those of two copies, and the work that lines left behind hand on to it."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from athar.domain.heritage import Heritage, shares
from athar.domain.joining import derived_id, state
from athar.domain.layout import LayoutEdit, turned
from athar.domain.lines import Action, Decision, Line, LineRecord, Page, Status
from recognizer.geometry import same_ink


@dataclass(frozen=True)
class Copy:
    """A page as one of the two projects has it."""

    page: Page
    lines: Sequence[Line]
    known: Collection[str]
    """The ids of all the lines that it has ever had."""
    edits: Sequence[LayoutEdit]

    def news(self, other: "Copy") -> list[LayoutEdit]:
        shared = {edit.id for edit in other.edits}
        return [edit for edit in self.edits if edit.id not in shared]

    def rank(self, other: "Copy") -> tuple[object, ...]:
        """The copy that was changed, or changed last, comes first. The rest only makes the order certain."""
        news = sorted((edit.time, edit.id) for edit in self.news(other))
        own = [(line.id, line.name, line.region, line.block) for line in self.lines]
        return bool(news), news[-1:], any(line not in other.known for line in self.known), own


def families(
    old: Sequence[Line], new: Sequence[Line], akin: Callable[[Line, Line], bool]
) -> Iterator[tuple[list[Line], list[Line]]]:
    """Groups of old and new lines that stand for the same ink. Either part of a group may be empty."""
    links = {(one.id, other.id) for one in old for other in new if akin(one, other)}
    left = [line.id for line in (*old, *new)]
    while left:
        group = {left[0]}
        while more := {end for link in links if group & {*link} for end in link} - group:
            group |= more
        left = [line_id for line_id in left if line_id not in group]
        yield [line for line in old if line.id in group], [line for line in new if line.id in group]


class PageMerge:
    def __init__(
        self, one: Copy, other: Copy, ancestors: Callable[[str], set[str]], worked_on: Callable[[str], bool]
    ) -> None:
        """`worked_on` says whether a line has work that one of the copies has not seen."""
        self.first, self.second = (one, other) if one.rank(other) >= other.rank(one) else (other, one)
        self._ancestors, self._worked_on = ancestors, worked_on
        self._upright = {
            line.id: turned(line, copy.page, self.first.page.turns - copy.page.turns).polygon
            for copy in (self.second, self.first)
            for line in copy.lines
        }
        self.overruled = False
        """Both changed the same lines, and the earlier change gave way."""
        self.lines = self._named(self._combined())

    def _akin(self, one: Line, other: Line) -> bool:
        related = one.id in self._ancestors(other.id) or other.id in self._ancestors(one.id)
        return related or same_ink(self._upright[one.id], self._upright[other.id])

    def _combined(self) -> list[Line]:
        first, second = self.first, self.second
        ours, theirs = ({line.id: line for line in copy.lines} for copy in (first, second))
        news = second.news(first)
        base = {place.line_id: place for place in news[0].earlier} if news else {}
        lines, same_way = dict(ours), first.page.turns == second.page.turns
        only = [
            [line for line in own.values() if line.id not in other] for own, other in ((ours, theirs), (theirs, ours))
        ]
        for old, new in families(only[0], only[1], self._akin):
            # The second copy's change is taken where the first has left those lines alone.
            changed = any(line.id not in first.known for line in new) or any(line.id in base for line in old)
            untouched = all(line.id in second.known for line in old) and all(
                n.id not in first.known or n.id not in base for n in new
            )
            if (
                changed
                and untouched
                and (same_way or not new)
                and (new or not any(self._worked_on(line.id) for line in old))
            ):
                lines = {key: line for key, line in lines.items() if line not in old} | {line.id: line for line in new}
            elif not old and any(self._worked_on(line.id) for line in new):
                lines |= {line.id: line for line in new}
            else:
                self.overruled |= changed and bool(new)
        for key in ours.keys() & theirs.keys() & base.keys():
            if ours[key].region is base[key].region is not theirs[key].region:
                lines[key] = theirs[key]
        common = [[key for key in keys if key in ours and key in theirs and key in base] for keys in (base, ours)]
        leading, following = (theirs, ours) if base and common[0] == common[1] else (ours, theirs)
        order, place = [key for key in leading if key in lines], 0
        for key in (key for key in following if key in lines):
            if key not in order:
                order.insert(place, key)
            place = order.index(key) + 1
        return [lines[key] for key in order]

    @staticmethod
    def _named(lines: Sequence[Line]) -> list[Line]:
        names = [line.name for line in lines]
        return [
            replace(n, name=f"{n.name}-{n.id[:6]}") if n.name in names[:index] else n for index, n in enumerate(lines)
        ]

    def replaced(self, copy: Copy) -> Iterator[tuple[list[Line], list[Line]]]:
        """The copy's lines that are not in the joint layout, each group with the lines that stand for it."""
        own, staying = ({line.id for line in lines} for lines in (copy.lines, self.lines))
        gone, heirs = [n for n in copy.lines if n.id not in staying], [n for n in self.lines if n.id not in own]
        return ((old, new) for old, new in families(gone, heirs, self._akin) if old and new)

    def left_behind(self) -> Iterator[tuple[list[Line], list[Line]]]:
        """Those of either copy that hold work which the other has not seen."""
        groups = (group for copy in (self.first, self.second) for group in self.replaced(copy))
        return ((old, new) for old, new in groups if any(self._worked_on(line.id) for line in old))


def handed_on(
    parents: Sequence[LineRecord], heirs: Sequence[LineRecord], descends: bool, decided_anew: bool
) -> Mapping[str, list[Decision]]:
    """By heir, the entries that give it its share. They know nothing of what was decided on the heir itself.

    Unless the parents were `decided_anew`, their decision is not set against a later one on the heir.
    """
    found: dict[str, list[Decision]] = {heir.line.id: [] for heir in heirs}
    mark = " ".join(sorted(entry.id for parent in parents for entry in parent.log))
    for choice in range(max(1, *(len(parent.rivals) for parent in parents))):
        sides = [Heritage.of(parent) for parent in parents]
        sides = [
            replace(s, decision=p.rivals[choice % len(p.rivals)]) if p.rivals else s
            for s, p in zip(sides, parents, strict=True)
        ]
        for heir, share in zip(heirs, shares(sides, heirs), strict=True):
            inherited = [entry for entry in heir.log if entry.action is Action.INHERIT] if descends else []
            follows = inherited[0].id if inherited else None
            had = state(heir.log[: heir.log.index(inherited[0])] if inherited else ()).remarks
            withdrawn = (replace(e, action=Action.UNDO, proposal=None, mark=None, undoes=e.id) for e in had)
            entries = [
                replace(e, status=Status.UNREVIEWED, text="") for e in (*withdrawn, *share.remarks) if not choice
            ]
            overtaken = inherited and any(entry.settles for entry in heir.log[heir.log.index(inherited[0]) + 1 :])
            if (decided_anew or not overtaken) and (last := share.decision or (entries[-1] if entries else None)):
                entries.append(replace(last, action=Action.INHERIT, proposal=None, mark=None, undoes=None))
            for number, entry in enumerate(entries):
                name = derived_id(heir.line.id, mark, str(choice), str(number))
                found[heir.line.id].append(replace(entry, follows=follows, draft=None, batch=None, joins=None, id=name))
                follows = name
    return found
