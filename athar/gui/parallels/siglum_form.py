"""This module asks for the siglum by which the apparatus is to cite a text of the library."""

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from athar.domain import Citation, LibrarySource
from athar.gui import theme
from athar.gui.dialogs import file_choosers_and_prompts
from athar.gui.parallels.citation_text import cited
from athar.gui.widgets.text_direction_and_highlights import arabic_field
from athar.workflows.library.source_sigla import checked_siglum, offered_siglum
from athar.workflows.project import Project


def ask_siglum(parent: QWidget, project: Project, source: LibrarySource) -> str | None:
    """Ask for a siglum that no other witness has. Return None if the scholar cancels."""
    field = arabic_field(offered_siglum(project, source))
    field.selectAll()
    work = theme.label(cited(Citation(source.title, source.author, "")), "heading", wrap=True)
    title = QCoreApplication.translate("dialogs", "A siglum for this text")
    rows: list[tuple[str, QWidget]] = [("", work), (QCoreApplication.translate("dialogs", "&Siglum:"), field)]
    advice = QCoreApplication.translate(
        "dialogs", "The apparatus cites this text by its siglum. You can change it in the manuscript's description."
    )

    def checked() -> str:
        return checked_siglum(project, source, field.text())

    return checked() if file_choosers_and_prompts.ask_form(parent, title, rows, advice, checked) else None
