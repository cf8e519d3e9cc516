"""This module downloads and installs models that other people have published, when the user asks for them."""

from contextlib import closing
from dataclasses import dataclass, replace

from athar.formats.files import file_digest
from athar.workflows.models.installed import install_model, models_folder
from athar.workflows.report import Report
from recognizer.errors import ModelError
from recognizer.kraken_models.conversion import convert
from recognizer.messages import Message
from recognizer.model import Model


@dataclass(frozen=True)
class DownloadableModel:
    """This describes a published kraken model that Athar knows how to download."""

    address: str
    sha256: str
    megabytes: int
    description: str
    licence: str


CATALOGUE = {
    "phoenix": DownloadableModel(
        "https://huggingface.co/factlogic/phoenix-arabic-manuscript-htr"
        "/resolve/aa6fadf8eb66fa9d566bc56b50592e28ef85185a/model.mlmodel",
        "2896fef9d9665cbb82fba8faa3bf0c628ac6a5cc62eb678f40c707db833aebea",
        20,
        "Phoenix, a kraken recogniser for Arabic manuscripts (factlogic/phoenix-arabic-manuscript-htr).",
        "CC BY-NC-SA 2.0",
    )
}


def get_model(name: str, report: Report) -> Model:
    """Download, verify and install the model of that name in `CATALOGUE`. A download that was stopped is resumed."""
    # This import is here so that the window does not wait for a network library at each start.
    from athar.workflows.inputs.downloads import Downloads

    name = name.lower()
    published = CATALOGUE.get(name)
    if published is None:
        raise ModelError(
            Message("Athar can download {0}, and knows of no model called {1}.", ", ".join(CATALOGUE), name)
        )
    partial = models_folder() / f".{name}.partial"
    partial.parent.mkdir(parents=True, exist_ok=True)
    if not (partial.exists() and file_digest(partial) == published.sha256):
        most_bytes = 2 * 10**6 * published.megabytes
        with closing(Downloads(published.address, report)) as downloads:
            downloads.resume(published.address, partial, most_bytes)
    digest = file_digest(partial)
    if digest != published.sha256:
        partial.unlink()
        raise ModelError(
            Message(
                "The download of {0} has the wrong checksum ({1}…, not {2}…), and was deleted. Try again; if it "
                "stays wrong, the published file has changed.",
                name,
                digest[:12],
                published.sha256[:12],
            )
        )
    model = convert(partial, name)
    card = {
        "description": published.description,
        "licence": published.licence,
        "converted": {"file": published.address, "sha256": digest},
    }
    model = install_model(replace(model, card=card))
    partial.unlink()
    return model
