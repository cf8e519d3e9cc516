"""This module gives a text of the library the siglum by which the apparatus cites it."""

from dataclasses import replace

from athar.domain import Citation, LibrarySource, storable
from athar.domain.edition.arabic_citations import citation_in_arabic
from athar.domain.manuscript_description import free_siglum
from athar.errors import InputError
from athar.workflows.collating import LIBRARY, witnesses_of
from athar.workflows.describing import describe, description_of
from athar.workflows.project import Project
from recognizer.messages import Message


def _collated_sigla(project: Project, source: LibrarySource) -> dict[str, bool]:
    """Return the sigla of the witnesses that are kept for collation, each with whether it stands for this source."""
    return {witness.siglum: witness.source == f"{LIBRARY}{source.number}" for witness in witnesses_of(project)}


def _taken_sigla(project: Project, source: LibrarySource) -> set[str]:
    description = description_of(project)
    collated = [siglum for siglum, is_source in _collated_sigla(project, source).items() if not is_source]
    return {description.siglum, *dict(description.witnesses), *collated}


def siglum_of(project: Project, source: LibrarySource) -> str:
    """Return the siglum that a text of the library has in the project's description, or an empty string."""
    return description_of(project).siglum_of(Citation(source.title, source.author, ""))


def offered_siglum(project: Project, source: LibrarySource) -> str:
    """Return a siglum that no other witness has. It is the text's siglum in the collation, if it has one there."""
    taken = _taken_sigla(project, source)
    collated = [siglum for siglum in _collated_sigla(project, source) if siglum not in taken]
    return collated[0] if collated else free_siglum(taken, is_edition=not source.is_project)


def checked_siglum(project: Project, source: LibrarySource, siglum: str) -> str:
    """Return the siglum as it would be stored, or raise `InputError` if it is empty or another witness has it."""
    siglum = storable(siglum, Message("A siglum"))
    # The form for the description writes an equals sign between a siglum and its witness.
    if not siglum or "=" in siglum:
        raise InputError(Message("Give a letter or a short word as the siglum."))
    if siglum in _taken_sigla(project, source):
        raise InputError(Message("Another witness has the siglum {0}.", siglum))
    return siglum


def give_siglum(project: Project, source: LibrarySource, siglum: str) -> None:
    """List a text of the library among the witnesses in the project's description, unless it is there already.

    Raises:
        InputError: The siglum is empty, or another witness has it.
    """
    if siglum_of(project, source):
        return
    siglum = checked_siglum(project, source, siglum)
    description = description_of(project)
    cited = citation_in_arabic(Citation(source.title, source.author, ""))
    name = "، ".join(filter(None, (cited.author, cited.title)))
    witnesses = (*description.witnesses, (siglum, name))
    cited_works = (*description.cited_works, (siglum, source.title, source.author))
    describe(project, replace(description, witnesses=witnesses, cited_works=cited_works))
