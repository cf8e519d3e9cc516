import multiprocessing
import shutil

import pytest
from samples import contents

from athar.workflows.report import Report
from athar.workflows.transcription import transcribe


def texts(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


@pytest.fixture(scope="module")
def collection(demo_pages, tmp_path_factory):
    """Nine images, and what one process reads in them."""
    folder = tmp_path_factory.mktemp("collection")
    for number, image in enumerate(sorted(demo_pages.glob("*.jpg")) * 3):
        shutil.copy(image, folder / f"{number}.jpg")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("athar.workflows.local_files.preferences.data_folder", lambda: tmp_path_factory.mktemp("data"))
        transcribe([folder], output := tmp_path_factory.mktemp("read"), Report(), kind="text")
    return folder, texts(output)


class Killing(Report):
    """Kills a worker, which is a child of this process, once the second page is done."""

    def __init__(self, victim):
        super().__init__()
        self.victim, self.killed = victim, False

    def progress(self, done, total, doing):
        if done == 2 and not self.killed:
            self.killed = True
            self.victim().kill()


def test_a_lost_process_loses_no_page(collection, tmp_path):
    before = set(multiprocessing.active_children())
    report = Killing(lambda: (set(multiprocessing.active_children()) - before).pop())
    transcribe([collection[0]], tmp_path, report, kind="text", jobs=2)
    assert (texts(tmp_path), report.failures, report.killed) == (collection[1], [], True)


def test_a_cluster_that_loses_a_worker_loses_no_page(collection, tmp_path):
    from distributed import LocalCluster

    before = set(multiprocessing.active_children())
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "memory_limit": None}
    with LocalCluster(n_workers=2, **options) as cluster:
        report = Killing((set(multiprocessing.active_children()) - before).pop)
        transcribe([collection[0]], tmp_path, report, kind="text", scheduler=cluster.scheduler_address)
    assert (texts(tmp_path), report.failures, report.killed) == (collection[1], [], True)


def test_a_second_run_reads_only_what_is_new_and_leaves_an_edit(athar, demo_pages, tmp_path):
    pages, output = shutil.copytree(demo_pages, tmp_path / "pages"), tmp_path / "read"
    athar("transcribe", pages, "--format", "text", "-o", output)
    kept, edited, lost = sorted(output.iterdir())
    written, whole = kept.stat().st_mtime_ns, contents(output)
    edited.write_text("صححت", "utf-8")
    lost.unlink()
    assert edited.name in athar("transcribe", pages, "--format", "text", "-o", output, code=1).stderr
    assert (kept.stat().st_mtime_ns, edited.read_text("utf-8"), contents(output)[lost]) == (
        written,
        "صححت",
        whole[lost],
    )
    athar("transcribe", pages, "--format", "text", "-o", output, "--model", "athar-print", code=1)
    assert kept.stat().st_mtime_ns != written
