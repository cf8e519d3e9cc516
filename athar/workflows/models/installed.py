"""The models that come with Athar and those that the user has added."""

import re
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from athar.domain import storable_name
from athar.formats.files import file_digest, write_atomically
from athar.workflows.local_files import preferences
from athar.workflows.local_files.path_arguments import AnyPath, as_path
from recognizer.direction import Direction
from recognizer.errors import ModelError
from recognizer.kraken_models.conversion import convert, is_kraken_file
from recognizer.layout.model import LayoutModel
from recognizer.messages import Message
from recognizer.model import SUFFIX, Model

RESOURCES = Path(str(files("athar_resources")))
SHIPPED = "athar-arabic"
PRINT = "athar-print"


def models_folder() -> Path:
    return preferences.data_folder() / "models"


def shipped_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted((RESOURCES / "models").glob(f"*{SUFFIX}"))}


def installed_models() -> dict[str, Path]:
    shipped = shipped_models()
    return shipped | {path.stem: path for path in sorted(models_folder().glob(f"[!.]*{SUFFIX}"))} | shipped


def read_model(path: AnyPath, direction: Direction | None = None) -> Model:
    """Athar's file or kraken's. `direction` is for a kraken model, whose file does not say."""
    path = as_path(path)
    if not (path.is_file() and is_kraken_file(path)):
        return Model.load(path)
    # Tracing takes kraken and some time, so it is done once for each file.
    traced = preferences.data_folder() / "converted" / f"{file_digest(path)}{direction or ''}{SUFFIX}"
    with suppress(ModelError):
        return replace(Model.load(traced), name=storable_name(path.stem))
    model = convert(path, storable_name(path.stem), direction)
    if not model.trainable:
        with suppress(OSError):
            write_atomically(traced, model.to_bytes())
    return model


def load_model(name: str | Path | None = None) -> Model:
    """The installed model of that name or the model in that file; by default the shipped one."""
    installed = installed_models()
    path = installed.get(str(name or SHIPPED), Path(name or SHIPPED))
    if not path.exists():
        raise ModelError(
            Message("There is no model called {0}; the installed models are: {1}.", path, ", ".join(installed))
        )
    return read_model(path)


def install_model(model: Model) -> Model:
    """Keep the model under its name, for all projects.

    A new calibration of an installed model takes its place. Another model of that name is never replaced.
    """
    from recognizer.runtime import Recognizer

    name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", model.name).strip(". ")[:80]
    if not name:
        raise ModelError(Message("The model needs a name."))
    installed = installed_models()
    name = next((other for other in installed if other.casefold() == name.casefold()), name)
    model = replace(model, name=name)
    Recognizer(model)
    if name in installed:
        present = Model.load(installed[name])
        if present.fingerprint == model.fingerprint:
            return present
        if name in shipped_models():
            raise ModelError(
                Message("Another model is installed as {0}, and comes with Athar; give this one another name.", name)
            )
        if present.digest != model.digest:
            raise ModelError(
                Message("Another model is installed as {0}; remove it, or give this one another name.", name)
            )
    write_atomically(models_folder() / (name + SUFFIX), model.to_bytes())
    return model


def add_model(path: AnyPath, name: str | None = None, direction: Direction | None = None) -> Model:
    """Install the model in that file, by default under the file's stem."""
    model = read_model(path, direction)
    return install_model(replace(model, name=storable_name(name or Path(path).stem)))


def remove_model(name: str) -> None:
    """Projects that read with it have their own copies."""
    if name in shipped_models():
        raise ModelError(Message("{0} comes with Athar, and cannot be removed.", name))
    if name not in (installed := installed_models()):
        raise ModelError(
            Message("There is no model called {0}; the installed models are: {1}.", name, ", ".join(installed))
        )
    installed[name].unlink()


def layout_model() -> LayoutModel:
    return LayoutModel.load(RESOURCES / "layout" / f"athar-layout{SUFFIX}")


def naskh_font() -> Path:
    """Amiri, which the window shows Arabic in and the demo is written in."""
    import fontpkg

    return Path(fontpkg.path("Amiri"))
