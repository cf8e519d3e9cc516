"""Indexing and querying a library, clean and with damaged lines.

    python -m benchmarks.library TIMES LINES_FILE TEXTS...

With TIMES above 1, copies of the texts with their words shuffled make the library that many times as large.
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from athar.workflows.inputs.text_files import read_works
from athar.workflows.library.find_parallels import loose_matcher, match_lines
from athar.workflows.report import Report
from benchmarks.scratch import milliseconds

_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي "
_DAMAGE = 0.15


def damaged(line: str, rng: random.Random) -> str:
    """Half of the damage is wrong letters, a quarter lost ones and a quarter added ones."""
    wrong = (rng.choice([rng.choice(_LETTERS), rng.choice(_LETTERS), "", c + rng.choice(_LETTERS)]) for c in line)
    return "".join(bad if rng.random() < _DAMAGE else char for char, bad in zip(line, wrong, strict=True))


def _query(project: Path, lines: Sequence[str]) -> dict[str, float]:
    states = Counter[str]()
    with loose_matcher([project], Report()) as matcher:
        parallels = match_lines(matcher, lines)
        return milliseconds([lambda: states.update([next(parallels).state])] * len(lines)) | states


def _shuffle(texts: Sequence[str], copies: int, folder: Path) -> None:
    rng = random.Random(0)
    for number, (_, work) in enumerate(read_works(map(Path, texts), Report())):
        words = work.text.split()
        for copy in range(copies):
            rng.shuffle(words)
            pages = (" ".join(words[start : start + 200]) for start in range(0, len(words), 200))
            (folder / f"{copy}-{number}").write_text("\n".join(pages), "utf-8")


def main(times: str, lines_file: str, *texts: str) -> None:
    with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
        project, copies = Path(scratch, "Library.athar"), Path(scratch, "copies")
        if int(times) > 1:
            copies.mkdir()
            _shuffle(texts, int(times) - 1, copies)
            texts = (*texts, str(copies))
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "athar", "library", "add", project, *texts], check=True)
        result: dict[str, object] = {
            "index_seconds": round(time.perf_counter() - start, 1),
            "index_megabytes": resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024,
        }
        lines, rng = (
            [line for line in Path(lines_file).read_text("utf-8").splitlines() if line.strip()],
            random.Random(0),
        )
        result["clean"] = _query(project, lines)
        result["damaged"] = _query(project, [damaged(line, rng) for line in lines])
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
