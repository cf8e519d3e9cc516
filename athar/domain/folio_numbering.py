"""This module reads folio numbers and counts on from them.

A number may be 12r, 12v, 12bis r, an opening such as 12v–13r, or the plain page number of a paginated book.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

_SIDES = (("r", "v"), ("a", "b"), ("و", "ظ"), ("أ", "ب"))
_ONE = re.compile(r"(\d{1,5})\s*(bis|ter|quater|مكرر)?\s*(r(?:ecto)?|v(?:erso)?|[abوظأب])?", re.IGNORECASE)
_WORD = r"(?:\b(?:ff?|fols?|folio|bl)\b\.?|\bf|ورقة)\s*"
_NUMBER = r"0*(\d{1,5}) ?(bis|ter)? ?(recto|verso|[rvabوظ])\b(?: (bis|ter)\b)?"
_SPAN = rf"{_NUMBER}(?:\s*[-–/]\s*(?:{_WORD})?{_NUMBER})?"
# A number in a label counts if a word for folio comes before it, if it is the whole label, or if it is in brackets.
_IN_LABEL = [re.compile(pattern, re.IGNORECASE) for pattern in (_WORD + _SPAN, rf"^\[?{_SPAN}]?$", rf"\[{_SPAN}]")]


@dataclass(frozen=True)
class _Folio:
    number: int
    repeat: str
    """This word, such as "bis", marks a number that is used more than once."""
    side: str
    zero: str
    """This is the zero of the digits that the number was written in, which may be Arabic or Latin."""

    @staticmethod
    def parse(text: str) -> "_Folio | None":
        found = _ONE.fullmatch(text.strip())
        if not found:
            return None
        digits, repeat, side = found.groups("")
        zero = chr(ord(digits[0]) - int(digits[0]))
        return _Folio(int(digits), repeat.lower(), side[:1].lower(), zero)

    def following(self) -> "_Folio":
        """Return the number of the next side, or of the next page in a paginated book."""
        front, back = next((pair for pair in _SIDES if self.side in pair), ("", ""))
        if self.side and self.side == front:
            return replace(self, side=back)
        return replace(self, number=self.number + 1, repeat="", side=front)

    def __str__(self) -> str:
        digits = "".join(chr(ord(self.zero) + int(digit)) for digit in str(self.number))
        space = " " if self.repeat and self.side else ""
        return digits + self.repeat + space + self.side


def sequence(start: str) -> Iterator[str]:
    """Yield `start`, and then the numbers of the images after it without end.

    If `start` is not a folio number, such as "front cover", nothing follows it.
    """
    parts = re.split("[-–/]", start)
    folios = [folio for folio in map(_Folio.parse, parts) if folio]
    if len(folios) != len(parts) or len(folios) > 2:
        yield start
        return
    is_opening = len(folios) == 2
    while True:
        yield "–".join(map(str, folios))
        first = folios[-1].following()
        folios = [first, first.following()] if is_opening else [first]


def folio_in(label: str) -> str:
    """Return the folio number in a library's label for an image, or an empty string if it has none."""
    plain = re.sub("[\u200e\u200f]", "", label).strip()
    # The Qatar Digital Library writes the side first.
    plain = re.sub(r"\[([وظ]) ?(\d+)]", r"[\2\1]", plain)
    for pattern in _IN_LABEL:
        found = pattern.search(plain)
        if found:
            groups = found.groups("")
            # An opening has two numbers. A word such as "bis" may stand before or after the side of each.
            numbers = (groups[:4], groups[4:])
            written = [f"{number}{before or after} {side}" for number, before, side, after in numbers if number]
            return next(sequence("-".join(written)))
    return ""
