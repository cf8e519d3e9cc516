"""Finding models by name."""

from importlib.resources import files
from pathlib import Path

from recognizer.errors import ModelError
from recognizer.layout.model import LayoutModel
from recognizer.model import SUFFIX, Model

RESOURCES = Path(str(files("athar_resources")))
SHIPPED = "athar-arabic"


def installed_models() -> dict[str, Path]:
    return {path.stem: path for path in (RESOURCES / "models").glob(f"*{SUFFIX}")}


def load_model(name: str | Path | None = None) -> Model:
    """The installed model of that name or the model in that file; by default the shipped one."""
    installed = installed_models()
    path = installed.get(str(name or SHIPPED), Path(name or SHIPPED))
    if not path.exists():
        raise ModelError(f"There is no model called {path}; the installed models are: {', '.join(installed)}.")
    return Model.load(path)


def layout_model() -> LayoutModel:
    return LayoutModel.load(RESOURCES / "layout" / f"athar-layout{SUFFIX}")


def naskh_font() -> Path:
    """Amiri, which the window shows Arabic in and the demo is written in."""
    import fontpkg

    return Path(fontpkg.path("Amiri"))
