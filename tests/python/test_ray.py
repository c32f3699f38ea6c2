"""On a real cluster of two nodes, both on loopback."""

import os
import shutil
import signal
import tempfile
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from scenes import write_clip

# Ray reads these as it is imported. The last keeps it from looking for an address on the network.
os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_enable_worker_prestart="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")

import ray
from ray.cluster_utils import Cluster

import saccade.ray

pytestmark = pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::FutureWarning")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    # Not under pytest's folder, whose name is too long for a socket's.
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # Even with the dashboard and the statistics off, this server would ask which cloud it is in, and report.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        patch.setenv("RAY_TMPDIR", folder)
        nodes = Cluster(enable_token_auth=False)
        try:
            nodes.add_node(include_dashboard=False, no_monitor=True, include_log_monitor=False)
            nodes.add_node()
            ray.init(address=nodes.address, log_to_driver=False)
            yield [node.all_processes["raylet"][0].process.pid for node in nodes.list_all_nodes()]
        finally:
            ray.shutdown()
            nodes.shutdown()


def is_reader(process, raylets, folder):
    with suppress(OSError):
        parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
        return parent in raylets and any(link.readlink().parent == folder for link in (process / "fd").iterdir())
    return False


@contextmanager
def killing_a_reader(raylets, folder):
    """Kills the first of the cluster's workers that has a video of this folder open."""
    over = threading.Event()

    def watch():
        while not over.wait(0.02):
            for process in Path("/proc").glob("[0-9]*"):
                if is_reader(process, raylets, folder):
                    return os.kill(int(process.name), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        over.set()


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture(scope="module")
def videos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    write_clip(folder / "a.mp4", 120)
    for name in ("b.mp4", "b.mov"):
        shutil.copy(folder / "a.mp4", folder / name)
    return folder


def test_writes_the_command_lines_files_though_a_worker_is_killed(cluster, videos, program, tmp_path):
    jobs = tmp_path / "jobs.csv"
    (tmp_path / "bad.mp4").write_text("no video")
    rows = [f"{videos / name},20,30,40,40,," for name in ("a.mp4", "b.mp4", "b.mov")]
    rows += ["bad.mp4,1,1,9,9,,", f"{videos / 'a.mp4'},180,10,30,30,100,café"]
    jobs.write_text("\n".join(["source,x,y,w,h,frame,name", *rows]), encoding="utf-8")
    flags = ["--backend", "cpu", "--seed", "5"]
    assert program("batch", jobs, "--out", tmp_path / "one", *flags).returncode == 2

    with killing_a_reader(cluster, videos):
        *good, bad = saccade.ray.batch(jobs, tmp_path / "many", backend="cpu", seed=5)
    assert sorted((outcome.failed, outcome.frames, outcome.attempts) for outcome in good) == [
        (False, 120, attempts) for attempts in (1, 1, 2)
    ]
    assert (bad.stem, bad.failed, bad.attempts) == ("bad", True, 1)
    assert "cannot open" in bad.notes[0]
    assert files_in(tmp_path / "many") == files_in(tmp_path / "one")
    assert len(files_in(tmp_path / "many")) == 3

    # Each takes the other's work as done.
    assert "3 by an earlier run" in program("batch", jobs, "--out", tmp_path / "many", *flags).stderr
    jobs.write_text(jobs.read_text(encoding="utf-8").replace(rows[3], ""), encoding="utf-8")
    assert [outcome.attempts for outcome in saccade.ray.batch(jobs, tmp_path / "one", backend="cpu", seed=5)] == [0] * 3


def test_a_job_fails_once_its_retries_are_spent(cluster, videos, tmp_path):
    (tmp_path / "jobs.csv").write_text(f"{videos / 'a.mp4'},20,30,40,40")
    with killing_a_reader(cluster, videos):
        (outcome,) = saccade.ray.batch(tmp_path / "jobs.csv", tmp_path / "out", retries=0)
    assert (outcome.failed, outcome.attempts) == (True, 1)
    assert "its worker died" in outcome.notes[0]
    assert files_in(tmp_path / "out") == {}


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"format": "tsv"}, ValueError, "format must be one of csv, .*not 'tsv'"),
        ({"backend": "cuda"}, saccade.DeviceError, "CUDA is not available"),
        ({"masks": True, "fovea": False}, ValueError, "^masks needs the fovea"),
    ],
)
def test_what_no_job_could_do_is_raised(tmp_path, options, error, cause):
    (tmp_path / "jobs.csv").write_text("demo,20,30,40,40")
    with pytest.raises(error, match=cause):
        saccade.ray.batch(tmp_path / "jobs.csv", tmp_path / "out", **options)
