"""What the window calls each kind of mark, its key, and what it asks for."""

from dataclasses import dataclass

from PySide6.QtCore import QObject

from athar.domain.markup import Kind, Mark


@dataclass(frozen=True)
class Wording:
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
                Kind.UNCLEAR: Wording(self.tr("Unclear"), "U"),
                Kind.GAP: Wording(self.tr("Gap"), "G", detail=remark, sign="…"),
                Kind.SUPPLIED: Wording(self.tr("Supplied words"), "S", self.tr("Words:"), remark, "[ ]"),
                Kind.BLANK: Wording(self.tr("Blank space"), "B", sign="▭"),
            },
            {
                Kind.DELETION: Wording(self.tr("Deleted by the scribe"), "D"),
                Kind.ADDITION: Wording(self.tr("Added by the scribe"), "A"),
                Kind.ANCHOR: Wording(self.tr("A marginal line belongs here"), "M", sign="⌐"),
                Kind.RED: Wording(self.tr("Red ink"), "R"),
                Kind.BROKEN_WORD: Wording(self.tr("The last word goes on in the next line"), "J", sign="="),
            },
            {
                Kind.CORRECTION: Wording(self.tr("Error or correction"), "C", self.tr("Correction, if any:")),
                Kind.EXPANSION: Wording(self.tr("Abbreviation"), "E", self.tr("In full:")),
                Kind.NORMALISATION: Wording(self.tr("Normalised spelling"), "O", self.tr("Spelling:")),
                Kind.PUNCTUATION: Wording(self.tr("Editor's punctuation"), "F", self.tr("Sign:"), sign="،"),
            },
            {
                Kind.HEADING: Wording(self.tr("Heading"), "H"),
                Kind.PARAGRAPH: Wording(self.tr("New paragraph"), "P", sign="¶"),
                Kind.VERSE: Wording(self.tr("Verse"), "Y"),
                Kind.CAESURA: Wording(self.tr("Between a verse's halves"), "K", sign="‖"),
            },
            {
                Kind.QURAN: Wording(self.tr("Qur'an"), "Q", detail=reference),
                Kind.QUOTATION: Wording(self.tr("Quotation"), "T", detail=reference),
                Kind.PERSON: Wording(self.tr("Person"), "I", detail=standard),
                Kind.PLACE: Wording(self.tr("Place"), "L", detail=standard),
            },
            {
                Kind.NOTE: Wording(self.tr("Note"), "N", self.tr("Note:"), sign="*"),
                Kind.VARIANT: Wording(
                    self.tr("Variant"), "V", self.tr("Its reading, or nothing if it omits:"), self.tr("Witness:"), "+"
                ),
            },
        ]
        self.of = {kind: wording for group in self.groups for kind, wording in group.items()}
        self.of[Kind.ANCHORED] = Wording(self.tr("Read at its place in the text"))

    def describe(self, mark: Mark) -> str:
        words = mark.wording[mark.start : mark.end] if mark.kind is not Kind.ANCHORED else ""
        parts = (part if len(part) < 24 else f"{part[:22]}…" for part in (words, mark.value, mark.detail) if part)
        lost = [self.tr("its words are gone")] * mark.is_stranded
        return " · ".join(f"\u2068{part}\u2069" for part in (self.of[mark.kind].name, *parts, *lost))
