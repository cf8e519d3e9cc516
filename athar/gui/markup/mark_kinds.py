"""What the window calls each kind of mark, its key, and what it asks for."""

from dataclasses import dataclass

from PySide6.QtCore import QObject

from athar.domain.markup import Kind, Mark


@dataclass(frozen=True)
class MarkKindLabels:
    name: str
    key: str = ""
    """Pressed after Ctrl+M."""
    value: str = ""
    detail: str = ""
    """The labels of the fields that it has."""
    sign: str = ""
    """Shown at its place in the text, if that is a point."""


class MarkKinds(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        reference, standard, remark = self.tr("Reference:"), self.tr("Standard form:"), self.tr("Remark:")
        self.groups = [
            {
                Kind.UNCLEAR: MarkKindLabels(self.tr("Unclear"), "U"),
                Kind.GAP: MarkKindLabels(self.tr("Gap"), "G", detail=remark, sign="…"),
                Kind.SUPPLIED: MarkKindLabels(self.tr("Supplied words"), "S", self.tr("Words:"), remark, "[ ]"),
                Kind.BLANK: MarkKindLabels(self.tr("Blank space"), "B", sign="▭"),
            },
            {
                Kind.DELETION: MarkKindLabels(self.tr("Deleted by the scribe"), "D"),
                Kind.ADDITION: MarkKindLabels(self.tr("Added by the scribe"), "A"),
                Kind.ANCHOR: MarkKindLabels(self.tr("A marginal line belongs here"), "M", sign="⌐"),
                Kind.RED: MarkKindLabels(self.tr("Red ink"), "R"),
                Kind.BROKEN_WORD: MarkKindLabels(self.tr("The last word goes on in the next line"), "J", sign="="),
            },
            {
                Kind.CORRECTION: MarkKindLabels(self.tr("Error or correction"), "C", self.tr("Correction, if any:")),
                Kind.EXPANSION: MarkKindLabels(self.tr("Abbreviation"), "E", self.tr("In full:")),
                Kind.NORMALISATION: MarkKindLabels(self.tr("Normalised spelling"), "O", self.tr("Spelling:")),
                Kind.PUNCTUATION: MarkKindLabels(self.tr("Editor's punctuation"), "F", self.tr("Sign:"), sign="،"),
            },
            {
                Kind.HEADING: MarkKindLabels(self.tr("Heading"), "H"),
                Kind.PARAGRAPH: MarkKindLabels(self.tr("New paragraph"), "P", sign="¶"),
                Kind.VERSE: MarkKindLabels(self.tr("Verse"), "Y"),
                Kind.CAESURA: MarkKindLabels(self.tr("Between a verse's halves"), "K", sign="‖"),
            },
            {
                Kind.QURAN: MarkKindLabels(self.tr("Qur'an"), "Q", detail=reference),
                Kind.QUOTATION: MarkKindLabels(self.tr("Quotation"), "T", detail=reference),
                Kind.PERSON: MarkKindLabels(self.tr("Person"), "I", detail=standard),
                Kind.PLACE: MarkKindLabels(self.tr("Place"), "L", detail=standard),
            },
            {
                Kind.NOTE: MarkKindLabels(self.tr("Note"), "N", self.tr("Note:"), sign="*"),
                Kind.VARIANT: MarkKindLabels(
                    self.tr("Variant"), "V", self.tr("Its reading, or nothing if it omits:"), self.tr("Witness:"), "+"
                ),
            },
        ]
        self.of = {kind: wording for group in self.groups for kind, wording in group.items()}
        self.of[Kind.ANCHORED] = MarkKindLabels(self.tr("Read at its place in the text"))

    def describe(self, mark: Mark) -> str:
        words = mark.wording[mark.start : mark.end] if mark.kind is not Kind.ANCHORED else ""
        parts = (part if len(part) < 24 else f"{part[:22]}…" for part in (words, mark.value, mark.detail) if part)
        lost = [self.tr("its words are gone")] * mark.is_stranded
        return " · ".join(f"\u2068{part}\u2069" for part in (self.of[mark.kind].name, *parts, *lost))
