import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from PIL import Image

from athar import UserError
from athar.workflows.models.find_and_read_page_lines import PageReader
from athar.workflows.models.installed import RESOURCES, load_model, naskh_font
from athar.workflows.report import CancelledError, Report
from athar.workflows.training import train_recogniser
from athar.workflows.training.self_labelling import Labeller
from recognizer.codec import Codec
from recognizer.direction import Direction
from recognizer.errors import TrainingError
from recognizer.model import PEAK, Architecture, Convolution
from recognizer.read_lines_with_onnx import Recognizer
from recognizer.scoring.error_rates import error_rate
from recognizer.synthesis.handwritten_lines import HandwritingGenerator
from recognizer.synthesis.shape_text_to_outlines import Font
from recognizer.text import fold
from recognizer.training.line_samples import RealLines, Sample
from recognizer.training.network import Network
from recognizer.training.network_growth import grown

TINY = Architecture(32, (Convolution(8, 3, 2, 2), Convolution(16, 3, 2, 2), Convolution(16, 3, 2, 1)), 32, 1)
TEXT = RESOURCES / "demo" / "muqaddima.txt"


class Watching(Report):
    def __init__(self, stop_at=None):
        super().__init__()
        self.steps, self.stop_at = [], stop_at

    def progress(self, done, total, doing):
        if doing.startswith("Training"):
            self.steps.append(done)
            if done == self.stop_at:
                raise CancelledError


def in_floats(model):
    return replace(model, weights={name: values for name, values in model.weights.items() if not name.startswith(PEAK)})


def test_onnx_runtime_computes_what_torch_does():
    model = in_floats(load_model())
    network = Network(model.architecture, model.codec.size).eval()
    network.adopt(model.weights)
    strip = np.random.default_rng(0).integers(0, 256, (model.architecture.height, 203), np.uint8)
    with torch.no_grad():
        expected = network(torch.from_numpy(strip)[None, None] / 255)[0][:, 0].numpy()
    assert Recognizer(model).run(strip) == pytest.approx(expected, abs=5e-3)


def tiny_recipe():
    return train_recogniser.Recipe(
        "tiny",
        load_model().codec.alphabet,
        architecture=TINY,
        schedule=train_recogniser.Schedule(steps=20, batch=2, warm_up=5),
        synthetic=1,
        fonts={naskh_font(): 1},
        texts={TEXT: 1},
    )


def test_a_run_in_timed_pieces_and_other_processes_gives_the_same_averaged_weights(tmp_path):
    recipe = replace(
        tiny_recipe(),
        schedule=train_recogniser.Schedule(steps=40, batch=2, warm_up=5, averaged_steps=100, views=2, restyling=1),
    )
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        whole = train_recogniser.train(recipe, tmp_path / "whole", Report(), device="cpu")
        for step in (10, 20, 30):
            with pytest.raises(train_recogniser.TrainingPausedError, match=f"step {step} of 40"):
                train_recogniser.train(recipe, tmp_path / "pieces", Report(), device="cpu", minutes=1e-6)
        assert (
            train_recogniser.train(recipe, tmp_path / "pieces", Report(), device="cpu", jobs=1).digest == whole.digest
        )
        last = replace(recipe, schedule=replace(recipe.schedule, averaged_steps=0))
        assert train_recogniser.train(last, tmp_path / "last", Report(), device="cpu").digest != whole.digest
    finally:
        torch.set_num_threads(threads)


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path):
    recipe = tiny_recipe()
    whole = train_recogniser.train(recipe, tmp_path / "whole", Report(), device="cpu")
    with pytest.raises(CancelledError):
        train_recogniser.train(recipe, tmp_path / "parts", Watching(stop_at=10), device="cpu")
    assert not (tmp_path / "parts").exists()
    with pytest.raises(TrainingError, match="another network"):
        train_recogniser.train(replace(recipe, alphabet="اب "), tmp_path / "parts", Report(), device="cpu")
    report = Watching()
    assert train_recogniser.train(recipe, tmp_path / "parts", report, device="cpu").digest == whole.digest
    assert report.steps == [20]
    assert load_model(tmp_path / "parts").digest == whole.digest


def test_a_run_that_breaks_down_says_so_and_writes_no_model(tmp_path):
    recipe = tiny_recipe()
    recipe = replace(recipe, schedule=replace(recipe.schedule, rate=1e30))
    with pytest.raises(TrainingError, match="broke down"):
        train_recogniser.train(recipe, tmp_path / "model", Report(), device="cpu")
    assert not list(tmp_path.iterdir())


def written_lines(lines):
    generator = HandwritingGenerator([(Font(naskh_font()), 1)], [("لم دل مد سل", 1)], Codec("لمدس ", Direction.RTL))
    lines.mkdir(parents=True)
    for number in range(8):
        line = generator.line(2, np.random.default_rng(number))
        Image.fromarray(line.page).save(lines / f"{number}.png")
        (lines / f"{number}.gt.txt").write_text(line.text, "utf-8")
    return lines


def test_prepared_lines_serve_without_their_pages_and_only_for_the_same_settings(tmp_path):
    lines = written_lines(tmp_path / "here" / "data" / "lines")
    recipe = replace(tiny_recipe(), synthetic=0, lines=(train_recogniser.LineSet((lines,)),))
    options = {"device": "cpu", "prepared": tmp_path / "prepared"}
    first = train_recogniser.train(recipe, tmp_path / "first", Report(), **options)

    absent = train_recogniser.LineSet((tmp_path / "there" / "data" / "lines",), weight=5)
    second = train_recogniser.train(replace(recipe, lines=(absent,)), tmp_path / "second", Report(), **options)
    assert second.digest == first.digest

    nothing_fits = train_recogniser.LineSet((lines,), skip=".")
    with pytest.raises(TrainingError, match="no transcribed lines"):
        train_recogniser.train(replace(recipe, lines=(nothing_fits,)), tmp_path / "third", Report(), **options)

    (file,) = (tmp_path / "prepared").iterdir()
    file.write_bytes(file.read_bytes()[:500])
    with pytest.raises(UserError, match="delete it to prepare"):
        train_recogniser.train(recipe, tmp_path / "fourth", Report(), **options)


def test_train_learns_line_images_from_nothing(athar, tmp_path):
    lines = written_lines(tmp_path / "lines")
    layers = ", ".join(f"{{channels = {c}, kernel = 3, row_stride = 2, column_stride = 2}}" for c in (12, 24, 32))
    (recipe := tmp_path / "recipe.toml").write_text(
        'name = "tiny"\n[schedule]\nbatch = 8\nrate = 0.01\nwarm_up = 10\n'
        f"[architecture]\nheight = 32\nfeatures = 48\nrecurrent_layers = 1\nconvolutions = [{layers}]"
    )
    athar("train", lines, "--recipe", recipe, "--steps", 200, "-o", tmp_path / "tiny.safetensors")
    assert json.loads(athar("evaluate", lines, "--model", tmp_path / "tiny.safetensors").stdout)["cer_raw"] < 35


def test_recombined_lines_keep_each_word_with_its_ink():
    codec = Codec("اب ", Direction.RTL)
    strip = np.zeros((8, 120), np.uint8)
    strip[:, 10:40], strip[:, 80:110] = 100, 200
    table = np.full((12, 4), -20.0)
    table[range(12), [0, 0, 1, 0, 0, 3, 0, 0, 0, 2, 0, 0]] = 0
    lines = RealLines([Sample(strip, codec.encode("ا ب"))], codec, 8)
    lines.divide(0, table)
    sample = lines._recombine([0], 3, np.random.default_rng(0))
    row = sample.strip[0].astype(int)
    assert (row[1:][np.diff(row) > 0] // 100).tolist() == [label for label in sample.labels if label != 3]
    assert len(sample.labels) > 3


def test_training_without_transcriptions_says_so(athar, demo_pages, tmp_path):
    assert "no transcribed lines" in athar("train", demo_pages, "-o", tmp_path / "model", code=1).stderr
    (tmp_path / "recipe.toml").write_text("nam = 1")
    assert "not a valid recipe" in athar("train", "--recipe", tmp_path / "recipe.toml", "-o", "model", code=1).stderr


def test_a_scribe_s_own_letters_differ_from_hand_to_hand_and_fill_their_line():
    generator = HandwritingGenerator(
        [(Font(naskh_font()), 1)], [("قالَ الشيخ لا بأس " * 9, 1)], load_model().codec, penned=1
    )
    lines = [generator.line(4, np.random.default_rng(seed)) for seed in range(12)]
    reader = Recognizer(load_model())
    pairs = [(line.text, reader.read(line.page, line.polygon, ()).visual) for line in lines]
    assert len({line.page.shape for line in lines}) == len(lines)
    assert error_rate(pairs, fold) < 30


def known_words(texts):
    known = set(fold(TEXT.read_text("utf-8")).split())
    return [word in known for text in texts for word in fold(text).split()]


def test_untranscribed_pages_give_labels_that_are_better_than_their_reading(project):
    page = project.pages()[0]
    worn = cv2.GaussianBlur(project.image(page), (0, 0), 3.2)
    labels = known_words(label.text for line in Labeller(load_model()).label([worn])[0] for label in line.labels)
    read = known_words(record.text for record in PageReader(load_model()).find(worn))
    assert len(labels) > 20
    assert np.mean(labels) > np.mean(read)


def test_a_transcript_labels_its_own_line_and_not_what_it_leaves_unread(project):
    words = TEXT.read_text("utf-8").splitlines()[2].split()
    transcript = " ".join([*words[:2], "#", *words[3:]])
    (labelled,) = Labeller(load_model()).label([project.image(project.pages()[0])], ["سطر من كتاب آخر", transcript])
    (line,) = [line for line in labelled if line.is_transcribed]
    assert fold(" ".join(words[3:])) in [fold(label.text) for label in line.labels]
    assert not any(fold(words[2]) in fold(label.text) for label in line.labels)


def test_a_grown_network_reads_as_the_one_that_it_grew_from():
    model = in_floats(load_model())
    layers = [replace(layer, channels=layer.channels + 8) for layer in model.architecture.convolutions]
    layers.append(Convolution(layers[-1].channels, 3, 1, 1))
    larger = replace(
        model.architecture, convolutions=tuple(layers), recurrent_layers=model.architecture.recurrent_layers + 1
    )
    strip = np.random.default_rng(0).integers(0, 256, (larger.height, 203), np.uint8)
    assert grown(model, larger).parameters > model.parameters
    assert Recognizer(grown(model, larger)).run(strip) == pytest.approx(Recognizer(model).run(strip), abs=1e-3)
    with pytest.raises(TrainingError, match="nothing else"):
        grown(model, TINY)
