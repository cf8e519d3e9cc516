"""This module keeps a project's own rules of spelling, which outrank the model, and merges them with a colleague's."""

import json

from athar.domain import storable
from athar.domain.edited_text.same_word import firm_letters
from athar.errors import InputError
from athar.evidence.spelling.written_words import WrittenWord, find_words, without_signs
from athar.store import changes, records
from athar.store.database import Connection
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.messages import Message

_SETTING = "spelling rules"
_FORMER_SETTING = "former spelling rules"


def _stored_rules(connection: Connection) -> dict[str, str]:
    return dict(json.loads(records.setting(connection, _SETTING) or "{}"))


def _store(connection: Connection, rules: dict[str, str]) -> None:
    changes.put_setting(connection, _SETTING, json.dumps(rules, ensure_ascii=False, sort_keys=True))


def _former_rules(connection: Connection) -> set[tuple[str, str]]:
    """Return the word and the spelling of each rule that has been removed or replaced in this copy."""
    stored = json.loads(records.setting(connection, _FORMER_SETTING) or "[]")
    return {(word, spelling) for word, spelling in stored}


def _change_rule(connection: Connection, word: str, spelling: str | None) -> None:
    """Give a word a rule, or none, and remember the one that it had so that no merge brings that back."""
    rules = _stored_rules(connection)
    former = _former_rules(connection)
    if word in rules:
        former.add((word, rules.pop(word)))
    if spelling is not None:
        rules[word] = spelling
        former.discard((word, spelling))
    _store(connection, rules)
    changes.put_setting(connection, _FORMER_SETTING, json.dumps(sorted(former), ensure_ascii=False))


def spelling_rules(project: Project) -> dict[str, str]:
    """Return the spelling that each rule gives, by the scribe's form. A form that is its own spelling is left alone."""
    with project.database.reading() as connection:
        return _stored_rules(connection)


def checked_rule(word: str, spelling: str) -> tuple[str, str]:
    """Return a rule's word and spelling as they are stored. This raises as `set_spelling_rule` does."""
    word = storable(word)
    if [found[0] for found in find_words(word)] != [word]:
        raise InputError(Message("A rule is for one word, as the scribe writes it."))
    letters = WrittenWord.of(word).letters
    spelling = storable(spelling) or letters
    words = [found[0] for found in find_words(spelling)]
    if " ".join(words) != spelling or "".join(map(firm_letters, words)) != firm_letters(without_signs(word)):
        raise InputError(Message("{0} is not a spelling of {1}. Type it in the text, as a correction.", spelling, word))
    return letters, spelling


def set_spelling_rule(project: Project, word: str, spelling: str = "") -> None:
    """Make standard spelling always spell a word in one way. The text changes only when it is next spelt.

    Args:
        project: The project that gets the rule.
        word: The scribe's form. Its vowels do not count.
        spelling: The editor's form. If it is empty or the same, the word is always left alone.

    Raises:
        InputError: `word` is not one word, or `spelling` has other consonants.

    Example:
        >>> set_spelling_rule(project, "ملك", "مالك")
    """
    word, spelling = checked_rule(word, spelling)
    with project.database.writing() as connection:
        _change_rule(connection, word, spelling)


def remove_spelling_rule(project: Project, word: str) -> None:
    """Remove the rule for a scribe's form, if there is one."""
    with project.database.writing() as connection:
        _change_rule(connection, WrittenWord.of(word).letters, None)


def merge_spelling_rules(connection: Connection, source: Connection, report: Report) -> None:
    """Take in the rules of the other copy, `source`, except those that have been removed from ours.

    Where it spells a word otherwise, or has removed one of our rules, ours stays, with a warning.
    """
    ours = _stored_rules(connection)
    theirs = _stored_rules(source)
    for word, spelling in theirs.items():
        if ours.get(word, spelling) != spelling:
            report.warn(
                Message("Your rule spells {0} as {1} and stays; the other copy's has {2}.", word, ours[word], spelling)
            )
    for word, spelling in sorted(_former_rules(source) & ours.items()):
        if word not in theirs:
            report.warn(
                Message("Your rule spells {0} as {1} and stays; the other copy has removed it.", word, spelling)
            )
    former = _former_rules(connection)
    new = {word: spelling for word, spelling in theirs.items() if word not in ours and (word, spelling) not in former}
    if new:
        _store(connection, ours | new)
