"""This module shows a witness's whole lines beside their ink, so that a misreading can be corrected in its project."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QCheckBox, QTextEdit, QWidget

from athar.domain import storable
from athar.domain.word_correspondence import Span
from athar.errors import InputError
from athar.gui import theme
from athar.gui.collation.shared_collation import SharedCollation
from athar.gui.collation.witness_correction import WitnessCorrection
from athar.gui.collation.witness_ink import BASE, ink_cutter, lines_at
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.translation import isolated
from athar.gui.widgets.display_names import line_name, page_name
from athar.gui.widgets.text_direction_and_highlights import text_option, to_qt
from athar.gui.widgets.word_image_loader import Cut, WordImageLoader
from athar.workflows.collating import Collation, Place
from athar.workflows.collating.running_words import LineWords
from athar.workflows.collating.witness_lines import LineCorrection, correct_lines
from recognizer.direction import Direction
from recognizer.messages import Message

_INK_SIZE = (900, 96)
_MOST_LINES = 2


class _LineInk(QWidget):
    """This widget draws all of one line's ink."""

    def __init__(self, images: WordImageLoader, line_id: str, cut: Callable[[], Cut]) -> None:
        super().__init__()
        self._paint = partial(images.paint_cut, key=line_id, cut=cut)
        self.setFixedSize(*_INK_SIZE)
        images.arrived.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter, self.rect())


class _LineBox(QTextEdit):
    """This box wraps a long line so that all of it is seen, and leaves Enter to the form."""

    def __init__(self, text: str, selected: Span) -> None:
        super().__init__()
        self.setAcceptRichText(False)
        self.setTabChangesFocus(True)
        self.setFont(theme.arabic(24, scaled=False))
        self.document().setDefaultTextOption(text_option(Direction.RTL))
        self.setPlainText(text)
        rows = 1 + self.fontMetrics().horizontalAdvance(text) // (_INK_SIZE[0] - 80)
        self.setFixedHeight(rows * self.fontMetrics().lineSpacing() + 14)
        cursor = self.textCursor()
        cursor.setPosition(to_qt(text, selected[0]))
        cursor.setPosition(to_qt(text, selected[1]), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        else:
            super().keyPressEvent(event)


class CorrectionForm(QObject):
    """This object asks for a correction, and saves it under the reviewer's name."""

    def __init__(self, owner: QWidget, shared: SharedCollation) -> None:
        super().__init__(owner)
        self._owner = owner
        self._shared = shared
        state = shared.project_state
        self._images = WordImageLoader(state.project, state.jobs.background, _INK_SIZE, self)

    def _lines(self, collation: Collation, place: Place, number: int) -> list[LineWords]:
        """Return the lines to show. Words that are missing may belong at the end of one or the start of the next."""
        lines = {line.line_id: line for line in lines_at(collation, place, number)}
        if all(line.span[0] == line.span[1] for line in lines.values()):
            for line in lines_at(collation, place, number, reach=1):
                lines.setdefault(line.line_id, line._replace(span=(line.span[0], line.span[0])))
        return list(lines.values())[:_MOST_LINES]

    def ask(self, collation: Collation, place: Place, number: int) -> None:
        """Let the user correct the lines that the base, or the witness with this index, has at a place."""
        lines = self._lines(collation, place, number)
        if not lines:
            self._shared.project_state.remarked.emit(self.tr("That witness has no lines here that Athar can correct."))
            return
        boxes = [_LineBox(line.text, line.span) for line in lines]
        rows: list[tuple[str, QWidget]] = []
        for line, box in zip(lines, boxes, strict=True):
            whole = line._replace(span=(0, len(line.text)))
            ink = _LineInk(self._images, line.line_id, ink_cutter(self._shared, self._images, collation, number, whole))
            heading = theme.label(f"{page_name(line.page)} · {line_name(line.line_number)}", "muted")
            box.setAccessibleName(heading.text())
            heading.setFocusProxy(box)
            rows += [("", heading), ("", ink), ("", box)]
        approve = QCheckBox(self.tr("I have checked every word shown here against the ink: &approve"))
        is_unreviewed = any(line.is_unreviewed for line in lines)
        if is_unreviewed:
            rows.append(("", approve))

        def corrections() -> list[LineCorrection]:
            typed = [LineCorrection(line, storable(box.toPlainText())) for line, box in zip(lines, boxes, strict=True)]
            changed = [each for each in typed if each.text != each.seen.text]
            if approve.isChecked():
                return [each for each in typed if each in changed or each.seen.is_unreviewed]
            if number == BASE and any(each.seen.is_unreviewed for each in changed):
                raise InputError(
                    Message("The edition takes a change in this manuscript only once you approve its line.")
                )
            return changed

        title = self.tr("Correct this manuscript's transcription")
        advice = self.tr("Type what the scribe wrote, even if it is wrong.")
        if number != BASE:
            title = self.tr("Correct the transcription of {0}").format(
                isolated(collation.witnesses[number].witness.siglum)
            )
            advice += " " + self.tr("It is saved in that witness's own project.")
        if file_choosers_and_prompts.ask_form(self._owner, title, rows, advice, corrections) and corrections():
            self._save(collation, number, corrections(), approve=approve.isChecked())

    def _save(self, collation: Collation, number: int, corrections: Sequence[LineCorrection], *, approve: bool) -> None:
        state = self._shared.project_state
        review = state.review
        collated = None if number == BASE else collation.witnesses[number]
        if collated is None or collated.text.path is None:
            state.amend(partial(correct_lines, review, corrections, approve=approve))
            return
        WitnessCorrection(self._shared, collated.witness, collated.text.path, corrections, approve=approve).make()
