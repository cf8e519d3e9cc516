"""This module varies an edition's spelling at random, as a scribe or another printer might."""

import re

from numpy.random import Generator

from recognizer.synthesis.handwriting import MARKS
from recognizer.text import tidy

_LETTER_FOLLOWS = f"(?=[{MARKS}ـ]*[\u0622-\u064a\u066e-\u06d3\u0750-\u077f])"
_SAME_DIGIT = str.maketrans("۰۱۲۳۷۸۹", "٠١٢٣٧٨٩")
_JOINS_LEFT = "بتثجحخسشصضطظعغفقكمنهيٮڡ"
_DIGITS = ("٠١٢٣٤٥٦٧٨٩", "٠١٢٣٤٥٦٧٨٩", "٠١٢٣۴۵۶٧٨٩", "0123456789")

# The commonest letters are here twice, so that they are chosen more often.
_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي" + "ابتدرعفلمنهوي"
_SLIP_RATE = 0.08
_PAUSES = "\u06da\u06da\u06da\u06d6\u06d6\u06d6\u06d7\u06d7\u06d8\u06d9\u06db"
_NO_HAMZA = dict(zip("أإآؤئ", "اااوي", strict=True))
_UNDOTTED = dict(zip("بتثجخذزشضظغفة", "ٮٮٮححدرسصطعڡه", strict=True))
_UNDOTTED_WITHIN = _UNDOTTED | dict(zip("نيق", "ٮٮڡ", strict=True))
_UNDOTTED_FINAL = _UNDOTTED | dict(zip("نيق", "ںىٯ", strict=True))
_MAGHRIBI = {"ف": "ڢ", "ق": "ڧ"}
# We have no Ottoman or Malay text, so their letters are put in place of Arabic ones that look similar.
_OTHER_LANGUAGES = dict(zip("كفبجزعنغ", "ڭڤپچژڠڽݢ", strict=True))


def by_shape(text: str) -> str:
    """Return the text with Persian yeh, kaf and digits replaced by the Arabic characters of the same shape.

    The ink cannot tell them apart, and a model that is trained to try mixes the two kinds in one line.
    """
    text = re.sub(f"ی{_LETTER_FOLLOWS}", "ي", text).replace("ی", "ى")
    return re.sub(f"ک{_LETTER_FOLLOWS}", "ك", text).translate(_SAME_DIGIT)


def _replace_some(text: str, table: dict[str, str], rate: float, rng: Generator, context: str = "") -> str:
    """Replace each character of `table` with probability `rate`, where the pattern `context` follows it."""
    pattern = f"[{''.join(table)}]{context}"
    return re.sub(pattern, lambda found: table.get(found[0], "") if rng.random() < rate else found[0], text)


def _with_number(text: str, rng: Generator) -> str:
    """Return the text with a random number inserted between its words."""
    digits = _DIGITS[rng.integers(len(_DIGITS))]
    number = "".join(digits[digit] for digit in rng.integers(10, size=rng.integers(1, 5)))
    form = str(rng.choice(["{}", "{}", "{}", "سنة {}", "({})", "[{}]", "{} -", "(ص {})", "{} /"]))
    words = text.split()
    words.insert(rng.integers(len(words) + 1), form.format(number))
    return " ".join(words)


def _with_slips(text: str, rng: Generator) -> str:
    """Return the text with a few letters left out, added or changed.

    A network that saw only correct words would learn to correct the scribe, whose departures the scholar needs to see.
    """

    def slip(found: re.Match[str]) -> str:
        if rng.random() >= _SLIP_RATE:
            return found[0]
        other = _LETTERS[rng.integers(len(_LETTERS))]
        return str(rng.choice([other, other, found[0] + other, ""]))

    return re.sub(f"[{_LETTERS}](?![{MARKS}])", slip, text)


def as_copied(text: str, rng: Generator) -> str:
    """Return the text as a scribe with random habits of spelling might write it."""
    # Editions' numbers are mostly references, in digits that no scribe used.
    text = re.sub(r"\d+", " ", by_shape(text))
    if rng.random() < 0.25:
        text = _with_slips(text, rng)
    if rng.random() < 0.8:
        text = re.sub(f"[^\\w{MARKS}]", " ", text)
    if rng.random() < 0.7:
        text = _replace_some(text, _NO_HAMZA, rng.choice([1, 1, 0.7]), rng)
        text = _replace_some(text, {"ء": ""}, rng.random(), rng)
    if rng.random() < 0.5:
        text = _replace_some(text, {"ة": "ه"}, rng.random(), rng)
    if rng.random() < 0.6:
        final = {"ي": "ى"} if rng.random() < 0.65 else {"ى": "ي"}
        text = _replace_some(text, final, rng.uniform(0.4, 1), rng, f"(?!{_LETTER_FOLLOWS})")
    if rng.random() < 0.7:
        text = _replace_some(text, dict.fromkeys("ًٌٍَُِّْ", ""), rng.uniform(0.2, 1), rng)
    habit = rng.random()
    if habit < 0.16:
        rate = rng.uniform(0.05, 0.7)
        text = _replace_some(text, _UNDOTTED_WITHIN, rate, rng, _LETTER_FOLLOWS)
        text = _replace_some(text, _UNDOTTED_FINAL, rate, rng, f"(?!{_LETTER_FOLLOWS})")
    elif habit < 0.21:
        text = _replace_some(text, _MAGHRIBI, 1, rng)
    elif habit < 0.23:
        text = _replace_some(text, _OTHER_LANGUAGES, 0.25, rng)
    if rng.random() < 0.07:
        text = _with_number(text, rng)
    return tidy(text)


def as_drawn(text: str, rng: Generator) -> str:
    """Return the text with features that are drawn but never transcribed.

    These are kashidas, a sin without its teeth, and a kaf without its arm.
    """
    if rng.random() < 0.1:
        text = _replace_some(text, {"س": "ـــ"}, rng.uniform(0.4, 1), rng, f"(?=[{_JOINS_LEFT}اروةى])")
    if rng.random() < 0.06:
        text = _replace_some(text, {"ك": "ل"}, rng.uniform(0.3, 0.9), rng, f"(?=[{_JOINS_LEFT}رو])")
    text = with_kashidas(text, rng.choice([0, 0.015, 0.06]), rng)
    if rng.random() < 0.2:
        # A scribe draws one word out to open a section or to fill the line.
        text = re.sub("ـ+", "ـ" * int(rng.integers(4, 14)), text, count=1)
    return text


def with_kashidas(text: str, rate: float, rng: Generator) -> str:
    """Return the text with kashidas inserted into the share `rate` of the joins between letters."""
    return re.sub(
        f"[{_JOINS_LEFT}][{MARKS}]*+{_LETTER_FOLLOWS}",
        lambda found: found[0] + "ـ" * (rng.geometric(0.4) if rng.random() < rate else 0),
        text,
    )


def _with_random_vowels(text: str, rate: float, rng: Generator) -> str:
    """Add vowels that follow no grammar, so that a network has to read them and cannot guess them."""
    vowels = [*"َُِْ" * 3, *"ًٌٍّٰ", "َّ", "ُّ", "ِّ", "ٍّ", "ٌّ", "ًّ"]
    return re.sub(
        f"[\u0628-\u063a\u0641-\u064a](?![{MARKS}])",
        lambda found: found[0] + (vowels[rng.integers(len(vowels))] if rng.random() < rate else ""),
        text,
    )


def as_printed(text: str, rng: Generator) -> str:
    """Return the text with the vowels, digits, brackets and footnote calls that a printed edition might add."""
    text = text.replace("ـ", "")
    if not re.search("[\u0621-\u064a]", text):
        return tidy(text)
    digits = _DIGITS[rng.integers(len(_DIGITS))]
    if rng.random() < 0.025:
        # The line becomes a page number.
        form = str(rng.choice(["{}", "{}", "{}", "- {} -", "({})"]))
        text = form.format(int(10 ** rng.uniform(0, 3)))
    text = re.sub(r"\d", lambda found: digits[int(found[0])], by_shape(text))
    if rng.random() < 0.3:
        text = _replace_some(text, dict.fromkeys("ًٌٍَُِّْ", ""), rng.uniform(0.1, 0.9), rng)
    if rng.random() < 0.15:
        text = _with_random_vowels(text, rng.uniform(0.1, 0.9), rng)
    if rng.random() < 0.15:
        # This adds assimilated nuns, dagger alifs, and pause marks over spaces, as in the Qur'an.
        text = re.sub("(?<=[ن\u064b-\u064d])\u0652? ([لرمن])(?!\u0651)", " \\1\u0651", text)
        text = re.sub("(?<=\u064e)ى|ه\u064e(?=[ذل])|ذ\u064e(?=ل)", "\\g<0>\u0670", text)
        text = re.sub(" ", lambda _: f" {rng.choice([*_PAUSES])} " if rng.random() < 0.2 else " ", text)
    if rng.random() < 0.5:
        text = text.replace("صلى الله عليه وسلم", "ﷺ")
    if rng.random() < 0.12:
        text = _with_number(text, rng)
    words = text.split()
    first, last = sorted(rng.integers(len(words), size=2))
    if rng.random() < 0.2:
        pair = rng.choice(["«»", "«»", "()", "[]", "﴿﴾", "{}", '""', "--"])
        words[first] = pair[0] + words[first]
        words[last] += pair[1]
    if rng.random() < 0.12:
        words[last] += f"({digits[rng.integers(1, 10)]})"
    if rng.random() < 0.25:
        words[first] += rng.choice(["", "", " "]) + rng.choice([*"،،،..::؛؟!=*/,", "...", "ﷺ"])
    return tidy(" ".join(words))
