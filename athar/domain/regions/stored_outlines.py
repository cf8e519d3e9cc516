"""This module defines the outline of a region as a file gave it or a person drew it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from recognizer.geometry import Points
from recognizer.layout.region_kinds import Region

TEXT_REGION = "TextRegion"
PAGE_TYPES = {
    Region.BODY: "paragraph",
    Region.MARGIN: "marginalia",
    Region.HEADER: "header",
    Region.FOOTNOTES: "footnote",
    Region.CATCHWORD: "catch-word",
    Region.OTHER: "other",
}
"""This gives the type that PAGE-XML has for each kind of region."""


@dataclass(frozen=True)
class RegionOutline:
    """A region outline is all that is stored of a region. The region's lines have its name as their `block`."""

    name: str
    """The name is unique on the page. An imported region keeps the id that its file gave it."""
    kind: Region
    polygon: Points
    """There are no points if a file gave the region a type but no usable outline."""
    page_type: str = ""
    """This is the region's type in PAGE-XML's own list, such as `heading`."""
    label: str = ""
    """Another program called the region's type by this name, such as `MainZone`."""
    element: str = TEXT_REGION
    """This is the region's element in PAGE-XML. Only a `TextRegion` can have lines."""
    drawn: bool = False
    """This is true if a person drew or reshaped the outline in Athar."""

    def retyped(self, kind: Region) -> "RegionOutline":
        """Return the outline as that of a text region of this kind, without the type that it came with."""
        return replace(self, kind=kind, page_type=PAGE_TYPES[kind], label="", element=TEXT_REGION)


Outlines = tuple[RegionOutline, ...]


def moved_outlines(outlines: Iterable[RegionOutline], move: Callable[[Points], Points]) -> Outlines:
    """Return the outlines after `move` has been applied to the points of each."""
    return tuple(replace(outline, polygon=move(outline.polygon)) for outline in outlines)


def changed_names(earlier: Sequence[RegionOutline], later: Sequence[RegionOutline]) -> set[str]:
    """Return the names of the outlines that were added, removed or changed."""
    return {outline.name for outline in set(earlier) ^ set(later)}


def with_changes(present: Outlines, earlier: Outlines, later: Outlines) -> Outlines:
    """Make the change from `earlier` to `later` in the present outlines, which may have others besides."""
    if present == earlier:
        return later
    changed = changed_names(earlier, later)
    untouched = [outline for outline in present if outline.name not in changed]
    return (*untouched, *(outline for outline in later if outline.name in changed))
