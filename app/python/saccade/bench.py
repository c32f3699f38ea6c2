"""Measures what Python adds to a call of the C++ library's `Tracker::update`.

The module times the C++ part of each call, and this times the whole of the same call, so the difference holds
even on a busy machine. It includes taking the array, the GIL, and making and freeing the tracks.
"""

import argparse
import time

import numpy as np

import saccade

WIDTH, HEIGHT, SIDE = 1920, 1080, 48


def _medians_us(tracker: saccade.Tracker, targets: int, calls: int) -> tuple[float, float, float]:
    """Of the C++ part, of the whole call, and of their difference."""
    cells = np.random.default_rng(0).integers(0, 256, (HEIGHT // 8 + 1, WIDTH // 8 + 1, 3), np.uint8)
    scene = cells.repeat(8, 0).repeat(8, 1)
    frames = [scene[shift : HEIGHT + shift, shift : WIDTH + shift] for shift in (0, 2, 4, 2)]
    for target in range(targets):
        tracker.add(frames[0], (100 + target % 16 * 105, 20 + target // 16 * 64, SIDE, SIDE))
    cpp, whole = np.zeros(calls), np.zeros(calls)
    for call in range(calls):
        frame = frames[(call + 1) % len(frames)]
        start = time.perf_counter_ns()
        tracker.update(frame)
        took = time.perf_counter_ns() - start
        whole[call], cpp[call] = took / 1000, tracker._native.cpp_time_ns / 1000
    return float(np.median(cpp)), float(np.median(whole)), float(np.median(whole - cpp))


def _main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=["auto", "cuda", "cpu"], default="auto")
    parser.add_argument("--threads", type=int, default=0)
    parser.add_argument("--calls", type=int, default=200, help="for each row (200)")
    parser.add_argument("--targets", type=int, nargs="+", default=[0, 1, 16], help="a row for each (0 1 16)")
    options = parser.parse_args()
    print(f"{'backend':8}{'targets':>8}{'C++ us':>12}{'Python us':>12}{'added us':>12}")
    for targets in options.targets:
        tracker = saccade.Tracker(backend=options.backend, threads=options.threads, fovea=False)
        times = "".join(f"{median:12.1f}" for median in _medians_us(tracker, targets, options.calls))
        print(f"{tracker.backend:8}{targets:8}{times}")


if __name__ == "__main__":
    _main()
