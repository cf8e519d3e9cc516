"""A new calibration takes effect wherever the model is used, and a reading needs no N-best list."""

import json
from dataclasses import replace

import pytest
from samples import lines_of, reading, spaced

from athar.domain import Line, LineRecord
from athar.evidence.suggestions.compare_decoders import diagnose
from athar.evidence.suggestions.suggester import Suggester
from athar.workflows.library.find_parallels import query_text
from athar.workflows.models.installed import add_model, load_model
from athar.workflows.models.project_models import use_model
from athar.workflows.recognition import recognise
from athar.workflows.report import Report
from athar.workflows.transcription import transcribe
from recognizer.calibration import Calibration
from recognizer.errors import ModelError

# With no coefficients, every confidence is one half.
UNDECIDED = Calibration({}, {}, {})


@pytest.fixture
def recalibrated(tmp_path):
    path = tmp_path / "recalibrated.safetensors"
    path.write_bytes(replace(load_model(), calibration=UNDECIDED).to_bytes())
    return path


def test_a_project_is_read_again_with_the_new_calibration_and_only_once(project, recalibrated):
    use_model(project, recalibrated)
    assert recognise(project, Report()) == 33
    lines = lines_of(project)
    assert [(record.reading.confidence, record.reading.calibration) for record in lines] == [(0.5, UNDECIDED)] * 33
    assert [each.calibration for each in project.history(lines[0].line.id)[0]] == [load_model().calibration, UNDECIDED]
    assert recognise(project, Report()) == 0


def test_transcribing_again_uses_the_new_calibration(demo_pages, recalibrated, tmp_path):
    for model in ("athar-arabic", recalibrated):
        (path,) = transcribe([demo_pages / "1r.xml"], tmp_path / "out", Report(), kind="jsonl", model=model)
    assert {json.loads(row)["confidence"] for row in path.read_text("utf-8").splitlines()} == {0.5}


def test_a_new_calibration_replaces_the_installed_one_but_not_a_shipped_one(recalibrated, tmp_path):
    (tmp_path / "mine.safetensors").write_bytes(load_model().to_bytes())
    add_model(tmp_path / "mine.safetensors")
    add_model(recalibrated, "mine")
    assert load_model("mine").calibration == UNDECIDED
    with pytest.raises(ModelError, match="another name"):
        add_model(recalibrated, "athar-arabic")


def test_the_visual_reading_stands_in_for_a_missing_n_best_list():
    unlisted = replace(reading(spaced("قال")), alternatives=())
    assert query_text(LineRecord(Line("l", ()), unlisted)) == "قال"
    rates = diagnose([("قالت", unlisted)], Suggester(None))["letters"]
    assert {rates["greedy"], rates["beam"], rates["consensus"], *rates["oracle"].values()} == {25}
