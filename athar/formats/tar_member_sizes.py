"""This module reads the sizes of a tar archive's members from their headers alone.

`tarfile` takes many seconds to list 200,000 members, which is too long for refusing an archive that has more.
"""

import tarfile
from collections.abc import Iterator
from pathlib import Path

_SIZE_FIELD = slice(124, 136)
_TYPE_FIELD = slice(156, 157)
# These headers describe the member that follows them.
_EXTENSIONS = (tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK)


def member_sizes(path: Path) -> Iterator[int]:
    """Yield each member's size in bytes, before skipping its data.

    The list ends at the first header that is not a plain one, such as that of a member of 8 GB or a damaged one.
    Whoever unpacks the archive must therefore still check what comes out.
    """
    with tarfile.open(path) as archive:
        stream = archive.fileobj
        assert stream is not None
        position = 0
        while True:
            stream.seek(position)
            header = stream.read(tarfile.BLOCKSIZE)
            digits = header[_SIZE_FIELD].strip(b"\0 ")
            is_octal = bool(digits) and not digits.strip(b"01234567")
            if not is_octal:
                return
            size = int(digits, 8)
            if header[_TYPE_FIELD] not in _EXTENSIONS:
                yield size
            padding = -size % tarfile.BLOCKSIZE
            position += tarfile.BLOCKSIZE + size + padding
