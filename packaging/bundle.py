"""Build a folder that runs Athar with no Python installed, for the system that this runs on.

pip install -c constraints.txt ".[train]" pyinstaller
python packaging/bundle.py DESTINATION
"""

import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

HERE = Path(__file__).resolve().parent
_QT = (
    "Qt and PySide6 are used under the GNU LGPL 3, and libheif and libde265 under the same. They are separate libraries"
    " in the folder _internal, which you may replace. Their sources are at https://code.qt.io and"
    " https://github.com/strukturag; the licence is at https://www.gnu.org/licenses/lgpl-3.0.txt."
)


def _needed(name: str, found: dict[str, metadata.Distribution]) -> dict[str, metadata.Distribution]:
    own = metadata.distribution(name)
    if own.name not in found:
        found[own.name] = own
        for requirement in map(Requirement, own.requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": "train" if name == "athar" else ""}):
                _needed(requirement.name, found)
    return found


def notices() -> str:
    """The licence of every package that Athar needs, as its makers ship it."""
    python = Path(sys.base_prefix).glob("**/python3.*/LICENSE.txt"), Path(sys.base_prefix).glob("LICENSE.txt")
    parts = [(HERE.parent / "NOTICE").read_text("utf-8"), _QT]
    parts += [f"Python\n\n{file.read_text('utf-8')}" for files in python for file in files][:1]
    for name, package in sorted(_needed("athar", {}).items(), key=lambda item: item[0].lower()):
        stated = package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or []
        files = (
            f
            for f in package.files or ()
            if f.name.upper().startswith(("LICEN", "COPYING", "NOTICE", "OFL", "THIRDPARTY"))
        )
        texts = (Path(str(f.locate())).read_text("utf-8", "replace") for f in files if f.suffix not in (".py", ".pyc"))
        parts.append("\n\n".join([f"{name} {package.version}", *stated, *texts]))
    return f"\n\n{'=' * 78}\n\n".join(parts)


def draw_icons(folder: Path) -> None:
    image = QImage(512, 512, QImage.Format.Format_ARGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(HERE.parent / "resources" / "icons" / "athar.svg")).render(painter)
    image.save(str(folder / "athar.png"))
    for suffix in (".ico", ".icns"):
        Image.open(folder / "athar.png").save(folder / f"athar{suffix}")


def main(destination: Path) -> None:
    with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
        (extras := Path(scratch, "extras")).mkdir()
        draw_icons(extras)
        options = ["--noconfirm", "--log-level", "WARN", "--workpath", scratch, "--distpath", str(destination)]
        subprocess.run([sys.executable, "-m", "PyInstaller", *options, HERE / "athar.spec"], check=True)
        folder = destination / ("Athar.app/Contents/Resources" if sys.platform == "darwin" else "Athar")
        (folder / "THIRD-PARTY-NOTICES.txt").write_text(notices(), "utf-8")
        linux = [extras / "athar.png", HERE / "athar.desktop", HERE / "add-to-menu"] * (sys.platform == "linux")
        for file in (HERE.parent / "LICENSE", *linux):
            shutil.copy(file, folder)
    print(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
