"""Another script, from left to right: train on synthetic Tamil, teach with every second real line, test on the rest.

python -m benchmarks.tamil LINES FOLDER

LINES is a folder of line images with their .gt.txt. The model and the project stay in FOLDER. The fonts are Debian's
fonts-noto-core, -lohit-taml, -samyak-taml and -meera-inimai, and the text is the system's own Tamil messages.
"""

import gettext
import json
import re
import shutil
import sys
from pathlib import Path

from athar.workflows import teaching
from athar.workflows.importing import import_pages
from athar.workflows.models.project_models import project_model, use_model
from athar.workflows.project import Project
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.training import train_recogniser
from athar.workflows.training.evaluate_lines import evaluate
from recognizer.direction import Direction
from recognizer.model import Architecture, Convolution

_LAYERS = (Convolution(16, 3, 2, 2), Convolution(32, 3, 2, 1), Convolution(48, 3, 2, 1), Convolution(48, 3, 1, 1))


def _text() -> str:
    messages = list[str]()
    for path in sorted(Path("/usr/share/locale/ta/LC_MESSAGES").glob("[!i]*.mo")):
        with path.open("rb") as file:
            messages += vars(gettext.GNUTranslations(file))["_catalog"].values()
    return " ".join(word for word in " ".join(messages).split() if re.fullmatch(r"[\u0b80-\u0bcd0-9.,:;!?()-]+", word))


def main(lines: Path, folder: Path) -> None:
    for number, truth in enumerate(sorted(lines.rglob("*.gt.txt"))):
        (part := folder / ("taught", "rest")[number % 2] / truth.parent.name).mkdir(parents=True, exist_ok=True)
        for file in truth.parent.glob(truth.name.removesuffix("gt.txt") + "*"):
            shutil.copy(file, part)
    (folder / "text.txt").write_text(text := _text(), "utf-8")
    recipe = train_recogniser.Recipe(
        "tamil",
        "".join(sorted(set(text))),
        Direction.LTR,
        architecture=Architecture(32, _LAYERS, 96, 1),
        schedule=train_recogniser.Schedule(steps=1200, batch=8, rate=0.006, warm_up=40),
        printed=3,
        synthetic=1,
        fonts={f: 1 for name in ("*Tamil*", "MeeraInimai*") for f in Path("/usr/share/fonts").rglob(f"{name}.ttf")},
        texts={folder / "text.txt": 1},
    )
    train_recogniser.train(recipe, first := folder / "synthetic.safetensors", Report())
    with Project.create(folder / "Tamil.athar") as project:
        use_model(project, first)
        import_pages(project, [folder / "taught"], Report(), approved=True)
        recognise(project, Report())
        lesson = teaching.teach(project, Report(), teaching.Plan(1))
        import_pages(project, [folder / "rest"], Report())
        recognise(project, Report())
        (second := folder / "taught.safetensors").write_bytes(project_model(project).to_bytes())
    figures = {path.stem: evaluate([folder / "rest"], Report(), model=path)["cer_raw"] for path in (first, second)}
    print(json.dumps({"lesson": lesson.outcome, "cer_raw": figures}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
