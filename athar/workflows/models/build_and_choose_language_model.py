"""This module builds and loads language models, and chooses the one that a project uses."""

import shutil
from pathlib import Path

from athar.domain import storable_name
from athar.formats.files import file_digest, replacing
from athar.workflows.inputs.text_files import read_works
from athar.workflows.local_files.output_files import OutputFiles
from athar.workflows.local_files.path_arguments import AnyPath, Paths, as_path
from athar.workflows.models.installed import LANGUAGE_MODEL, load_model, shipped_language_model
from athar.workflows.project import Project
from athar.workflows.report import Report
from recognizer.codec import Codec
from recognizer.errors import ModelError, TrainingError
from recognizer.language.estimation import Estimator
from recognizer.language.letter_folding import letter_of
from recognizer.language.ngram import NgramModel
from recognizer.messages import Message

SHIPPED = LANGUAGE_MODEL
NONE = "none"
"""This name stands for using no language model."""
ORDER = 6
MOST_NGRAMS = 4_000_000
_SETTING = "language model"
"""This setting holds `SHIPPED`, `NONE`, or the digest and the name of a file that was copied into the project."""


def load_language_model(name: str | Path | None, codec: Codec | None = None) -> NgramModel | None:
    """Load the language model in the file `name`, or by default the shipped one. For the name `NONE`, return None.

    A model from a file raises `ModelError` if it knows none of the letters of `codec`.
    """
    if str(name) == NONE:
        return None
    if str(name or SHIPPED) == SHIPPED:
        return shipped_language_model()
    path = Path(str(name))
    model = NgramModel(path, storable_name(path.stem))
    if codec and not any(char.isalpha() and model.knows(letter_of(char)) for char in codec.alphabet):
        raise ModelError(Message("The language model {0} has no letter that the recognition model reads.", path))
    return model


def project_language_model(project: Project) -> NgramModel | None:
    """Load the project's language model, or return None if the project uses none."""
    digest, _, name = (project.setting(_SETTING) or SHIPPED).partition(" ")
    if digest in (SHIPPED, NONE):
        return load_language_model(digest)
    return NgramModel(project.path / "models" / f"{Path(digest).name}.lm", name)


def use_language_model(project: Project, name: str | Path, codec: Codec) -> None:
    """Make the project use this language model from now on. A model from a file is copied into the project."""
    model = load_language_model(name, codec)
    setting = str(name)
    if model and setting != SHIPPED:
        digest = file_digest(Path(name))
        with replacing(project.path / "models" / f"{digest}.lm") as partial:
            shutil.copyfile(name, partial)
        setting = f"{digest} {model.name}"
    project.put_setting(_SETTING, setting)


def build_language_model(
    texts: Paths,
    output: AnyPath,
    report: Report,
    *,
    order: int = ORDER,
    most_ngrams: int = MOST_NGRAMS,
    codec: Codec | None = None,
) -> int:
    """Build a letter n-gram model from texts, write it in ARPA format, and return the number of words read.

    The model covers the letters of `codec`, which by default is that of the shipped recognition model.
    """
    output = as_path(output)
    estimator = Estimator(codec or load_model().codec, order)
    earlier_failures = len(report.failures)
    for file, work in read_works(texts, report):
        if file.path.resolve() == output.resolve():
            raise TrainingError(
                Message("The model would replace the text {0}; choose another name for it.", file.shown)
            )
        estimator.add(work.text)
    if not estimator.words and len(report.failures) > earlier_failures:
        raise TrainingError(Message("No model was built, because no text could be read."))
    files = OutputFiles(report)
    files.check(output)
    report.progress(0, 0, Message("Estimating the model"))
    with files.writing(output) as partial, partial.open("w", encoding="utf-8", newline="\n") as arpa:
        for piece in estimator.arpa(most_ngrams):
            report.progress(0, 0, Message("Writing the model"))
            arpa.write(piece)
    return estimator.words
