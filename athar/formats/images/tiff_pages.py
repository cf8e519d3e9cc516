"""The pages of a TIFF file, listed and reached without reading the pages before them.

Pillow parses every earlier page to reach a later one, so its cost for a whole book grows with the square of the pages.
"""

import io
import struct
from collections.abc import Iterator
from typing import BinaryIO

SUFFIXES = (".tif", ".tiff")

_BYTE_ORDERS = {b"II": "<", b"MM": ">"}
_CLASSIC = 42
_BIG = 43
_NEW_SUBFILE_TYPE = 254
_REDUCED_COPY = 1
_SHORT = 3


class _Numbers:
    """How a file writes numbers. BigTIFF has wider ones than classic TIFF."""

    def __init__(self, header: bytes) -> None:
        order = _BYTE_ORDERS[header[:2]]
        is_big = _BIG in header[2:4]
        self.short = struct.Struct(order + "H")
        self.long = struct.Struct(order + "L")
        self.offset = struct.Struct(order + ("Q" if is_big else "L"))
        self.count = struct.Struct(order + ("Q" if is_big else "H"))
        self.entry = struct.Struct(order + ("HHQ8s" if is_big else "HHL4s"))
        self.first_offset_at = 8 if is_big else 4


def is_tiff(header: bytes) -> bool:
    """Judge by the first four bytes of a file."""
    return header[:2] in _BYTE_ORDERS and set(header[2:4]) in ({0, _CLASSIC}, {0, _BIG})


def _read_number(file: BinaryIO, number: struct.Struct) -> int:
    return int(number.unpack(file.read(number.size))[0])


def _is_reduced_copy(first_entry: bytes, numbers: _Numbers) -> bool:
    """A directory's entries are sorted by tag, and the tag that marks a thumbnail has the lowest number."""
    tag, kind, _, value = numbers.entry.unpack(first_entry)
    number = numbers.short if kind == _SHORT else numbers.long
    return tag == _NEW_SUBFILE_TYPE and bool(number.unpack_from(value)[0] & _REDUCED_COPY)


def page_offsets(file: BinaryIO) -> Iterator[int]:
    """Yield where each page's directory begins, passing over thumbnails. Raise `EOFError` if the file is cut short."""
    file.seek(0)
    numbers = _Numbers(file.read(4))
    seen = {0}
    try:
        file.seek(numbers.first_offset_at)
        offset = _read_number(file, numbers.offset)
        while offset not in seen:
            seen.add(offset)
            file.seek(offset)
            entries = _read_number(file, numbers.count)
            if not _is_reduced_copy(file.read(numbers.entry.size), numbers):
                yield offset
            file.seek(offset + numbers.count.size + entries * numbers.entry.size)
            offset = _read_number(file, numbers.offset)
    except (struct.error, OverflowError) as error:
        raise EOFError from error


class StartingAtPage(io.RawIOBase):
    """A view of a TIFF file in which the header points to one chosen page, so that a reader takes it for the first."""

    def __init__(self, file: BinaryIO, page_offset: int) -> None:
        self._file = file
        file.seek(0)
        start = file.read(8)
        numbers = _Numbers(start)
        self._header = start[: numbers.first_offset_at] + numbers.offset.pack(page_offset)
        file.seek(0)

    def read(self, size: int = -1, /) -> bytes:
        position = self._file.tell()
        data = self._file.read(size)
        replaced = self._header[position : position + len(data)]
        return replaced + data[len(replaced) :]

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def fileno(self) -> int:
        """Pillow gives libtiff the real file, together with the page's offset."""
        return self._file.fileno()
