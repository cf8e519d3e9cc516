"""This module stretches an XML file's lines together with an image of unequal resolutions.

Most programs ignore the resolutions, and draw their lines on the pixels as they are stored.
"""

import math
from dataclasses import replace

from athar.formats.images.decode_and_encode_pages import DecodedPage
from athar.formats.layout_xml.shared_by_alto_and_page_xml import Layout, scale_to


def in_proportions_of(layout: Layout, page: DecodedPage) -> Layout:
    """Return the layout in the page's proportions, if it was drawn on the page at its other size."""
    if page.other_size is None:
        return layout
    height, width = page.pixels.shape
    # Each pair is a size that the lines may have been drawn at, and the size that they then need.
    pairs = [(page.other_size, (width, height))]
    if page.orientation.swaps_axes:
        pairs.append((page.other_size[::-1], (height, width)))
    if layout.size is None:
        layout = replace(layout, size=page.other_size)
    fits_already = scale_to(layout, width, height) is not None
    for drawn, needed in pairs:
        if layout.size == drawn or (not fits_already and scale_to(layout, *drawn)):
            return scale_to(layout, *needed, tolerance=math.inf) or layout
    return layout
