"""What a line hands on to the lines that take its place, whole, divided or joined to another's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from athar.domain.lines import Decision, LineRecord, Status, Transcript, storable
from athar.domain.markup import Kind
from athar.domain.text_spans import attach
from recognizer.text import tidy


def _with_lemma(entry: Decision, text: str, start: int, end: int) -> Decision:
    lemma = (text[:start].strip(), text[start:end], text[end:].strip())
    return replace(entry, proposal=entry.proposal and replace(entry.proposal, lemma=lemma))


def _marked_half(entry: Decision, text: str, start: int, end: int, *, second: bool) -> Decision | None:
    """The entry with the piece of its mark that lies in one half of the text, if any does."""
    if entry.mark is None:
        return entry
    mark = entry.mark.on(text)
    first, last = max(mark.start, start), min(mark.end, end)
    # A point on the cut goes with the words that it touches.
    later = mark.start > (cut := start if second else end) or (
        mark.start == cut and (mark.kind is Kind.BROKEN_WORD or text[:cut][-1:].isspace())
    )
    if mark.kind is not Kind.ANCHORED and not (
        text[first:last].strip() if text[mark.start : mark.end].strip() else later == second
    ):
        return None
    first, last = (min(max(edge, start), end) - start for edge in (first, last))
    return replace(
        entry, mark=replace(mark, wording=text[start:end], start=first, end=last).on(text[start:end].strip())
    )


@dataclass(frozen=True)
class CarriedWork:
    decision: Decision | None = None
    draft: str | None = None
    transcripts: tuple[Transcript, ...] = ()
    remarks: tuple[Decision, ...] = ()
    """The markup, the sources accepted, the variants noted and the evidence rejected."""
    visual: str = ""

    @staticmethod
    def of(record: LineRecord) -> "CarriedWork":
        visual = record.reading.visual if record.reading else ""
        return CarriedWork(record.decision, record.draft, record.transcripts, record.remarks, visual)

    @property
    def worked_on(self) -> bool:
        return self.decision is not None or self.draft is not None

    @property
    def is_empty(self) -> bool:
        return not (self.worked_on or self.transcripts or self.remarks)

    @property
    def text(self) -> str:
        return self.draft if self.draft is not None else self.decision.text if self.decision else self.visual

    def divided(self, cut: Callable[[str], int]) -> tuple["CarriedWork", "CarriedWork"]:
        """`cut` says where in any wording of the line the second part begins."""
        text = self.decision.text if self.decision else self.text
        spans = {e.id: e.proposal.anchor(text) for e in self.remarks if e.proposal and e.proposal.lemma}
        middle = cut(text)
        # A variant's lemma has to stay in one piece.
        for start, end in sorted(spans.values()):
            middle = end if start < middle < end else middle

        def part(wording: str, second: bool) -> str:
            at = middle if wording == text else cut(wording)
            return (wording[at:] if second else wording[:at]).strip()

        def half(second: bool) -> CarriedWork:
            own, shift = (text[middle:], middle) if second else (text[:middle], 0)
            remarks = [
                _with_lemma(entry, own, *(edge - shift for edge in spans[entry.id])) if entry.id in spans else entry
                for entry in self.remarks
                if entry.id not in spans or (spans[entry.id][0] >= middle) == second
            ]
            decision = self.decision and replace(self.decision, text=part(self.decision.text, second))
            draft = None if self.draft is None else part(self.draft, second)
            return CarriedWork(
                decision,
                None if decision and draft == decision.text else draft,
                tuple(replace(t, text=part(t.text, second)) for t in self.transcripts if part(t.text, second)),
                tuple(filter(None, (_marked_half(e, text, shift, shift + len(own), second=second) for e in remarks))),
                part(self.visual, second),
            )

        return half(False), half(True)

    @staticmethod
    def joined(parts: Sequence["CarriedWork"]) -> "CarriedWork":
        """Only decided text stays decided. What the other parts say stands with it in the draft."""
        if len(parts) == 1:
            return parts[0]
        decisions = [part.decision for part in parts if part.decision]
        decision = None
        if decisions:
            statuses = {entry.status for entry in decisions}
            decision = replace(
                max(decisions, key=lambda entry: entry.time),
                # Calling the whole line illegible would hide the part that was read.
                status=statuses.pop() if len(statuses) == 1 else Status.DOUBTFUL,
                text=storable(" ".join(entry.text for entry in decisions)),
                reviewer=", ".join(dict.fromkeys(entry.reviewer for entry in decisions)),
            )
        text = tidy(" ".join(part.text for part in parts))
        remarks = []
        for index, part in enumerate(parts):
            before, after = (" ".join(p.text for p in side) for side in (parts[:index], parts[index + 1 :]))
            for entry in part.remarks:
                if entry.proposal and (lemma := entry.proposal.lemma):
                    whole = (tidy(f"{before} {lemma[0]}"), lemma[1], tidy(f"{lemma[2]} {after}"))
                    remarks.append(replace(entry, proposal=replace(entry.proposal, lemma=whole)))
                elif entry.mark is None:
                    remarks.append(entry)
                elif entry.mark.kind is not Kind.BROKEN_WORD or index == len(parts) - 1:
                    mark, shift = entry.mark.on(part.text), len(before) + 1
                    mark = replace(
                        mark, wording=f"{before} {part.text} {after}", start=mark.start + shift, end=mark.end + shift
                    )
                    remarks.append(replace(entry, mark=mark.on(text)))
        latest = [part.transcripts[-1] for part in parts if part.transcripts]
        transcripts = [t for part in parts for t in part.transcripts[:-1]]
        if latest:
            origins = ", ".join(dict.fromkeys(t.origin for t in latest))
            transcripts.append(Transcript(" ".join(t.text for t in latest), origins, any(t.by_machine for t in latest)))
        drafted = any(part.worked_on for part in parts) and text != (decision and decision.text)
        visual = tidy(" ".join(part.visual for part in parts))
        return CarriedWork(decision, text if drafted else None, tuple(transcripts), tuple(remarks), visual)


def shares(parents: Sequence[CarriedWork], heirs: Sequence[LineRecord]) -> list[CarriedWork]:
    """What each heir gets. A text divides where it fits the heirs' own readings."""
    rest, found = CarriedWork.joined(parents), []
    visuals = [(heir.reading and heir.reading.visual) or "_" for heir in heirs]
    for index in range(1, len(heirs)):
        parts = [visuals[index - 1], " ".join(visuals[index:])]
        first, rest = rest.divided(lambda text, parts=parts: attach(parts, text)[1][0])  # type: ignore[misc]
        found.append(first)
    return [*found, rest]
