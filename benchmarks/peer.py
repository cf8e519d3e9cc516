"""Athar beside kraken in one run: the same networks' outputs, and the time of whole processes.

python -m benchmarks.peer KRAKEN_ENVIRONMENT PAGES [--segment]

The environment has kraken 7.1 installed. PAGES is a folder of ALTO files with their images. `--segment` also times
both programs from the bare images, which takes kraken some minutes.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from recognizer.direction import Direction
from recognizer.kraken_models.conversion import convert
from recognizer.model import Model
from recognizer.read_lines_with_onnx import Recognizer

_CORES = str(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count())
# Threads, lines to a batch, and processes that cut lines.
_SETTINGS = ((_CORES, "1", "0"), (_CORES, "1", "2"), (_CORES, "8", "0"))


def _seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return round(time.perf_counter() - start, 2)


def _traced(python: Path, path: Path) -> Model:
    """Converted by kraken's Python, which borrows from this one whatever else Athar needs."""
    script = (
        f"import sys; sys.path += {sys.path!r}; from pathlib import Path;"
        "from recognizer.kraken_models.conversion import convert; from recognizer.direction import Direction;"
        "path = Path(sys.argv[1]);"
        "path.with_suffix('.converted').write_bytes(convert(path, 'traced', Direction.LTR).to_bytes())"
    )
    subprocess.run([python, "-c", script, path], check=True)
    return Model.load(path.with_suffix(".converted"))


def _differences(python: Path, folder: Path) -> dict[str, float]:
    """The largest difference in log-probability, for each file that kraken wrote."""
    found = {}
    for path in sorted([*folder.glob("*.safetensors"), *folder.glob("*.mlmodel")]):
        model = _traced(python, path) if path.name.startswith("ppocr") else convert(path, path.stem, Direction.LTR)
        recorded = np.load(path.with_suffix(".npz"))
        found[path.name] = float(np.abs(Recognizer(model).scores(recorded["ink"]) - recorded["scores"]).max())
    return found


def _pairs(files: Sequence[Path], folder: Path) -> list[object]:
    return [part for number, file in enumerate(files) for part in ("-i", file, folder / f"{number}.out")]


def main(environment: Path, pages: Path, segment: bool) -> None:
    python, kraken = (environment / "bin" / name for name in ("python", "kraken"))
    with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
        folder = Path(scratch)
        _seconds(python, "-P", Path(__file__).with_name("kraken_side.py"), folder)
        result: dict[str, object] = {"largest_difference": _differences(python, folder)}
        model, athar = folder / "default.safetensors", (sys.executable, "-m", "athar", "transcribe", "-o", folder / "o")
        files = _pairs(sorted(pages.rglob("*.xml")), folder)
        theirs = [
            _seconds(kraken, "--threads", n, "-f", "alto", *files, "ocr", "-m", model, "-B", b, "--num-line-workers", w)
            for n, b, w in _SETTINGS
        ]
        ours = _seconds(*athar, pages, "--model", model)
        result["given_lines"] = {"kraken": theirs, "athar": ours, "ratio": round(min(theirs) / ours, 1)}
        if segment:
            images = sorted(pages.rglob("*.jpg"))
            stages = ("segment", "-bl", "-d", "horizontal-rl", "ocr", "-m", model, "--num-line-workers", "0")
            whole, ours = (
                _seconds(kraken, "--threads", _CORES, "-x", *_pairs(images, folder), *stages),
                _seconds(*athar, *images),
            )
            result["from_images"] = {"kraken": whole, "athar": ours, "ratio": round(whole / ours, 1)}
    print(json.dumps(result))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), "--segment" in sys.argv)
