"""This package edits a page's lines and regions. `LayoutEditor` saves what the other modules plan."""

from athar.workflows.layout.editor import LayoutEditor
from athar.workflows.layout.line_geometry import band_of

__all__ = ["LayoutEditor", "band_of"]
