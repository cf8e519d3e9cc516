"""Folio numbers: 12r, 12v, 12bis r, an opening such as 12v–13r, or the plain numbers of a paginated book."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

_SIDES = (("r", "v"), ("a", "b"), ("و", "ظ"), ("أ", "ب"))
_ONE = re.compile(r"(\d{1,5})\s*(bis|ter|quater|مكرر)?\s*(r(?:ecto)?|v(?:erso)?|[abوظأب])?", re.IGNORECASE)
_WORD = r"(?:\b(?:ff?|fols?|folio|bl)\b\.?|\bf|ورقة)\s*"
_NUMBER = r"0*(\d{1,5}) ?(bis|ter)? ?(recto|verso|[rvabوظ])\b(?: (bis|ter)\b)?"
_SPAN = rf"{_NUMBER}(?:\s*[-–/]\s*(?:{_WORD})?{_NUMBER})?"
# A number counts where a word for folio announces it, or where it is the whole label.
_IN_LABEL = [re.compile(pattern, re.IGNORECASE) for pattern in (_WORD + _SPAN, rf"^\[?{_SPAN}]?$", rf"\[{_SPAN}]")]


@dataclass(frozen=True)
class _Folio:
    number: int
    repeat: str
    side: str
    zero: str
    """The zero of the digits that it was written in."""

    @staticmethod
    def parse(text: str) -> "_Folio | None":
        if not (found := _ONE.fullmatch(text.strip())):
            return None
        zero = chr(ord(found[1][0]) - int(found[1][0]))
        return _Folio(int(found[1]), (found[2] or "").lower(), (found[3] or "")[:1].lower(), zero)

    def following(self) -> "_Folio":
        front, back = next((pair for pair in _SIDES if self.side and self.side in pair), ("", ""))
        if self.side and self.side == front:
            return replace(self, side=back)
        return replace(self, number=self.number + 1, repeat="", side=front)

    def __str__(self) -> str:
        digits = "".join(chr(ord(self.zero) + int(digit)) for digit in str(self.number))
        return digits + self.repeat + (" " if self.repeat and self.side else "") + self.side


def sequence(start: str) -> Iterator[str]:
    """`start`, and the numbers of the images after it. Words such as "front cover" have none after them."""
    folios = [folio for part in re.split("[-–/]", start) if (folio := _Folio.parse(part))]
    if len(folios) != len(re.split("[-–/]", start)) or len(folios) > 2:
        yield start
        return
    while True:
        yield "–".join(map(str, folios))
        folios = [first := folios[-1].following(), first.following()][: len(folios)]


def folio_in(label: str) -> str:
    """The folio number that a library's label for an image gives, if it gives one."""
    # The Qatar Digital Library writes the side first.
    plain = re.sub(r"\[([وظ]) ?(\d+)]", r"[\2\1]", re.sub("[\u200e\u200f]", "", label).strip())
    if not (found := next(filter(None, (pattern.search(plain) for pattern in _IN_LABEL)), None)):
        return ""
    sides = (found.groups("")[:4], found.groups("")[4:])
    return next(
        sequence("-".join(f"{number}{before or after} {side}" for number, before, side, after in sides if number))
    )
