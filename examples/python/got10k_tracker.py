"""Saccade in the GOT-10k toolkit (pip install got10k six).

usage: python got10k_tracker.py FOLDER    # The folder that holds val/. It writes results/ and reports/ here.
"""

import sys
from typing import Any

import numpy as np
from got10k.experiments import ExperimentGOT10k
from got10k.trackers import Tracker

import saccade


class Saccade(Tracker):  # type: ignore[misc]  # The toolkit has no types.
    def __init__(self) -> None:
        super().__init__(name="Saccade", is_deterministic=True)

    def init(self, image: Any, box: Any) -> None:
        self.tracker = saccade.Tracker(channels="rgb")  # The toolkit gives Pillow's images.
        self.tracker.add(np.asarray(image), box)

    def update(self, image: Any) -> tuple[float, float, float, float]:
        return self.tracker.update(np.asarray(image))[0].box


if __name__ == "__main__":
    experiment = ExperimentGOT10k(sys.argv[1], subset="val")
    experiment.run(Saccade())
    scores = experiment.report(["Saccade"])["Saccade"]["overall"]
    print(f"AO {scores['ao']:.3f}, SR {scores['sr']:.3f}")
