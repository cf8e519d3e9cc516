"""Collation: the other witnesses beside this manuscript's ink, and choosing variants for the apparatus."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QVBoxLayout, QWidget

from athar.evidence.text_comparison.collation import DifferenceKind
from athar.gui import theme
from athar.gui.dialogs import questions
from athar.gui.jobs.background_threads import Lane
from athar.gui.keyboard_shortcuts import action, button, button_row
from athar.gui.project.project_state import ProjectState
from athar.gui.widgets.display_names import place_name
from athar.gui.widgets.ink_table import InkTable, Row, TableWording
from athar.gui.widgets.text_display import excerpt
from athar.workflows import collating
from athar.workflows.collating import Collation, Variant, Witness
from athar.workflows.describing import description_of
from athar.workflows.library.known_texts import library_sources
from athar.workflows.report import Report

_SIGLA = "بجدهوزحطي"
_NO_COLLATION = Collation((), {}, {}, {})


class CollationScreen(QWidget):
    def __init__(self, project_state: ProjectState) -> None:
        super().__init__()
        self._project_state = project_state
        self._project = project_state.project
        self.collation = _NO_COLLATION
        self.table = InkTable(project_state, 300)
        self.summary = theme.label(wrap=True)
        self._names = {
            DifferenceKind.SUBSTITUTION: self.tr("other words"),
            DifferenceKind.OMISSION: self.tr("omits"),
            DifferenceKind.ADDITION: self.tr("adds"),
            DifferenceKind.TRANSPOSITION: self.tr("other order"),
            DifferenceKind.SPELLING: self.tr("spelling"),
        }
        self.kind, self.hide_spelling = QComboBox(), QCheckBox(self.tr("&Hide differences of spelling"))
        self.kind.addItems(list(self._names.values()))
        self.hide_spelling.toggled.connect(self._show)
        self.tick = action(self, self.tr("Tick all reviewed of this kind"), self._tick)
        self.note = action(self, self.tr("Put the ticked in the apparatus"), self._note)
        self._remove = action(self, self.tr("Remove a witness…"), self._ask_removal)
        choosing_witnesses = [
            action(self, self.tr("Add a project…"), self._ask_project),
            action(self, self.tr("Add a text of the library…"), self._ask_source),
            action(self, self.tr("Add a file…"), self._ask_file),
            self._remove,
        ]
        self.changing_actions = [*choosing_witnesses, self.tick, self.note]
        sources = button_row(*choosing_witnesses, primary=False)
        sources.addWidget(self.hide_spelling)
        choosing = button_row(self.note)
        choosing.addWidget(self.kind)
        choosing.addWidget(button(self.tick))
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 12, 18, 8)
        column.addWidget(theme.label(self.tr("Collation"), "title"))
        column.addLayout(sources)
        column.addWidget(self.summary)
        column.addWidget(self.table, 1)
        column.addLayout(choosing)

    def showEvent(self, event: QShowEvent) -> None:
        self.collate(collating.witnesses_of(self._project))

    def collate(self, witnesses: Sequence[Witness]) -> None:
        """Compare the manuscript with these witnesses, and remember the ones that could be used."""
        project = self._project

        def work(report: Report) -> Collation:
            return collating.collate(project, witnesses, report) if witnesses else _NO_COLLATION

        def done(collation: Collation) -> None:
            kept = collating.witnesses_of(project)
            usable = [witness for witness in witnesses if witness in kept or witness.siglum in collation.titles]
            if usable != kept:
                self._project_state.amend(partial(collating.keep_witnesses, project, usable))
            self.collation = collation
            self._show()

        self.note.setEnabled(False)
        self._project_state.jobs.look_up(self.tr("Collating"), work, done, self._show, owner=self)

    def _cell(self, siglum: str, own: Sequence[Variant]) -> TableWording:
        if variant := next((variant for variant in own if variant.siglum == siglum), None):
            noted = variant.is_noted
            remarks = [
                self._names[variant.kind],
                *[self.tr("machine text")] * variant.unreviewed,
                *[self.tr("at a gap")] * variant.at_lacuna,
                *[self.tr("noted")] * noted,
            ]
            return TableWording(
                variant.reading[:200] or "—", remark=" · ".join(remarks), choice=None if noted else id(variant)
            )
        (start, end), (first, last) = own[0].span, self.collation.compared[siglum]
        if not first <= start <= last:
            return TableWording("", remark=self.tr("not extant here"))
        differs = any(word in self._differing[siglum] for word in range(start, end))
        return TableWording("", remark=self.tr("see the neighbouring row")) if differs else TableWording("=")

    def _rows(self, variants: Sequence[Variant]) -> Iterator[Row]:
        for _, group in groupby(variants, lambda variant: variant.span):
            own = list(group)
            first = own[0].places[0]
            record, span = first.record, (first.start, first.end)
            cells = [self._cell(siglum, own) for siglum in self.collation.titles]
            ours = TableWording(*excerpt(record.working_text, span, 6))
            label = place_name(self.collation.pages[record.line.id], record)
            yield Row(label, record.line.id, lambda _, span=span: span, [ours, *cells])  # type: ignore[misc]

    def _show(self) -> None:
        collation, hiding = self.collation, self.hide_spelling.isChecked()
        shown = [variant for variant in collation.variants if not (hiding and variant.kind is DifferenceKind.SPELLING)]
        self._differing = {siglum: set[int]() for siglum in collation.titles}
        for variant in shown:
            self._differing[variant.siglum].update(range(*variant.span))
        self.table.show_rows(list(self._rows(shown)), [self.tr("This manuscript"), *collation.titles])
        named = "    ".join(f"\u2068({siglum}) {title}\u2069" for siglum, title in collation.titles.items())
        advice = self.tr("Add another manuscript's project, or an edition, to compare this one with word by word.")
        self.summary.setText(f"{self.tr('Differences: {0}.').format(len(shown))}    {named}" if named else advice)
        self.note.setEnabled(bool(shown))
        self.tick.setEnabled(bool(shown))
        self._remove.setEnabled(bool(collating.witnesses_of(self._project)))

    def _tick(self) -> None:
        kind, offered = (
            list(self._names)[self.kind.currentIndex()],
            {w.choice for row in self.table.content.rows for w in row.wordings},
        )
        self.table.content.ticked |= {id(v) for v in self.collation.variants if v.kind is kind and v.is_sure} & offered
        self.table.viewport().update()

    def _note(self) -> None:
        if chosen := [variant for variant in self.collation.variants if id(variant) in self.table.content.ticked]:
            self._put_in_apparatus(chosen)

    def _put_in_apparatus(self, variants: Sequence[Variant]) -> None:
        review = self._project_state.review
        collation = self.collation

        def work(report: Report) -> int:
            return collating.note_variants(review, collation, variants)

        def done(noted: int) -> None:
            self._project_state.jobs.announced.emit(self.tr("Variants put in the apparatus: {0}.").format(noted))
            self.collate(collating.witnesses_of(self._project))

        self.note.setEnabled(False)
        self._project_state.jobs.start(
            self.tr("Noting variants"), work, done, self._show, lane=Lane.ERRANDS, owner=self
        )

    def _add(self, choices: dict[str, str]) -> None:
        witnesses, source = collating.witnesses_of(self._project), QComboBox(minimumContentsLength=30)
        source.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for key, name in choices.items():
            source.addItem(name, key)
        facts = description_of(self._project)
        taken = {facts.siglum, *dict(facts.witnesses), *(witness.siglum for witness in witnesses)}
        siglum = QLineEdit(next((letter for letter in _SIGLA if letter not in taken), ""))
        rows: list[tuple[str, QWidget]] = [(self.tr("&Siglum:"), siglum), (self.tr("&Witness:"), source)]
        if questions.ask_form(self, self.tr("Add a witness"), rows, ""):
            self.collate([*witnesses, Witness(" ".join(siglum.text().split()), source.currentData())])

    def add_path(self, path: Path) -> None:
        self._add({str(path.resolve()): path.name})

    def _ask_project(self) -> None:
        if path := questions.ask_folder(self, self.tr("Choose the other manuscript's project")):
            self.add_path(path)

    def _ask_file(self) -> None:
        for path in questions.ask_files(self, self.tr("Choose a text: plain, mARkdown, TEI or Word")):
            self.add_path(path)

    def _ask_source(self) -> None:
        if sources := library_sources(self._project):
            self._add({f"{collating.LIBRARY}{source.number}": f"{source.title} {source.author}" for source in sources})
        else:
            self._project_state.troubled.emit(self.tr("The library has no texts yet."))

    def _ask_removal(self) -> None:
        witnesses, siglum = collating.witnesses_of(self._project), QComboBox()
        siglum.addItems([witness.siglum for witness in witnesses])
        advice = self.tr("Its variants that are in the apparatus already stay there.")
        if questions.ask_form(self, self.tr("Remove a witness"), [(self.tr("&Siglum:"), siglum)], advice):
            self.collate([witness for witness in witnesses if witness.siglum != siglum.currentText()])
