"""Reading, evidence and the window, timed on a folder of pages.

python -m benchmarks.speed PAGES [LIBRARY_PROJECT]
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from athar.workflows.counsel import Counsel
from athar.workflows.report import Report
from athar.workflows.transcription import transcribe
from benchmarks.scratch import milliseconds, press, type_character, window_on
from recognizer.ctc.decoding import n_best

_IDLE_MILLISECONDS = 800
_KEYS = 40


def _drawn(step: Callable[[], object]) -> None:
    step()
    QApplication.processEvents()


def main(pages: str, library: str | None = None) -> None:
    result: dict[str, object] = {}
    with window_on(Path(pages), Path(library) if library else None) as space:
        project = space.project_state.project
        records = [project.record(page) for page in project.pages()]
        lines = [line for page in records for line in page.lines if line.reading]
        for kind in ("page", "jsonl"):
            with tempfile.TemporaryDirectory(prefix="athar-") as scratch:
                start = time.perf_counter()
                transcribe([Path(pages)], Path(scratch), Report(), kind=kind)
                result[f"lines_a_second_to_{kind}"] = round(len(lines) / (time.perf_counter() - start))
        counsel = Counsel.of(project, Report())
        result["n_best"] = milliseconds(partial(n_best, line.reading.posteriors) for line in lines if line.reading)
        result["evidence"] = milliseconds(partial(counsel.advised, p, n) for p in records for n in range(len(p.lines)))
        counsel.close()
        # The first two letters of the line's middle word have just been typed over it.
        typing = []
        for line in lines:
            if words := line.text.split():
                typed = " ".join([*words[: len(words) // 2], words[len(words) // 2][:2]])
                text = " ".join([typed, *words[len(words) // 2 + 1 :]])
                typing.append(partial(space.project_state.counsel.completions, line, text, len(typed)))
        result["completion"] = milliseconds(typing)

        def after_a_pause(step: Callable[[], object]) -> Callable[[], None]:
            QTest.qWait(_IDLE_MILLISECONDS)
            return partial(_drawn, step)

        result["window_key"] = milliseconds(partial(_drawn, partial(type_character, char)) for char in "قال الشيخ " * 4)
        result["window_approve"] = milliseconds(after_a_pause(partial(press, "Return")) for _ in range(_KEYS))
        space.project_state.open_page(0)
        result["window_page"] = milliseconds(after_a_pause(partial(press, "PgDown")) for _ in records[1:12])
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])
