import importlib.metadata
import inspect
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import saccade

FOLDER = Path(saccade.__file__).parent


def test_has_the_programs_version(program):
    assert saccade.__version__ == importlib.metadata.version("saccade")
    assert saccade.__version__ in program("--version").stdout.split()


def test_the_wheel_has_types_and_no_library_of_anothers():
    names = {path.name for path in importlib.metadata.files("saccade")}
    assert {"py.typed", "_tracker.pyi", "_engine.pyi", "LICENSE"} <= names
    libraries = {name.split(".")[0] for name in names if ".so" in name}
    assert libraries == {"_tracker", "_engine", "saccade-download", "saccade-flow"}


@pytest.mark.parametrize("module", ["_tracker", "_engine"])
def test_the_stubs_name_all_that_a_module_has(module):
    compiled = importlib.import_module(f"saccade.{module}")
    scopes = [compiled, *(item for item in vars(compiled).values() if inspect.isclass(item))]
    present = {name for scope in scopes for name in vars(scope) if not name.startswith("_")}
    stub = (FOLDER / f"{module}.pyi").read_text()
    assert present == set(re.findall(r"(?:def |class |^(?=\w+: )|^    (?=\w+ = \d))([^\W_]\w*)", stub, re.MULTILINE))


def test_all_that_is_public_has_a_docstring():
    items = [getattr(saccade, name) for name in saccade.__all__ if not name.startswith("_")]
    members = [getattr(item, name) for item in items for name in vars(item) if not name.startswith("_")]
    assert [item for item in items + members if not item.__doc__] == []


def test_a_missing_library_is_named_and_spares_the_tracker(tmp_path):
    (engine,) = shutil.copytree(FOLDER, tmp_path / "saccade").glob("_engine.*.so")
    engine.write_bytes(engine.read_bytes().replace(b"libavformat.so", b"libav4ormat.so"))
    script = "import saccade; print(saccade.Tracker(backend='cpu').backend); saccade.track('demo', [(1, 1, 9, 9)])"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.stdout == "cpu\n"
    assert run.stderr.splitlines()[-1].startswith("ImportError: libav4ormat.so")


def test_a_daemon_thread_that_is_tracking_does_not_spoil_the_exit():
    script = """
import threading, saccade, scenes
tracker, frame, busy = saccade.Tracker(backend="cpu"), scenes.picture(0), threading.Event()
tracker.add(frame, scenes.true_box(0))
def work():
    while tracker.update(frame):
        busy.set()
threading.Thread(target=work, daemon=True).start()
busy.wait()
"""
    run = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent, capture_output=True, check=False)
    assert (run.returncode, run.stderr) == (0, b"")


def test_the_benchmark_prints_a_row_for_each_count():
    command = [sys.executable, "-m", "saccade.bench", "--backend", "cpu", "--calls", "2", "--targets", "0", "1"]
    rows = [line.split() for line in subprocess.check_output(command, text=True).splitlines()[1:]]
    assert [row[:2] for row in rows] == [["cpu", "0"], ["cpu", "1"]]
    assert all(float(row[2]) <= float(row[3]) for row in rows)
