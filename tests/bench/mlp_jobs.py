"""The jobs that mlp_bench.cpp hands to a peer: a folder with jobs.json and files of raw doubles."""

import json
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.floating]
Answer = TypeVar("Answer")

UNAVAILABLE = 77  # the exit status of a peer that has no GPU


@dataclass(frozen=True)
class Job:
    prefix: Path
    evolves: bool
    widths: list[int]
    dtype: str
    nets: int
    batch: int
    rounds: int  # epochs or generations
    rate: float
    momentum: float

    def _matrix(self, suffix: str, shape: tuple[int, int]) -> Values:
        return np.fromfile(self.prefix.with_suffix(suffix)).reshape(shape).astype(self.dtype)

    def features(self) -> Values:
        return self._matrix(".features", (-1, self.widths[0]))

    def targets(self) -> Values:
        return self._matrix(".targets", (-1, self.widths[-1]))

    def weights(self) -> Values:
        return self._matrix(".weights", (self.nets, -1))

    def answer(self, seconds: float, values: Values) -> None:
        np.concatenate([[seconds], values]).astype(np.float64).tofile(self.prefix.with_suffix(".answer"))


def read_jobs() -> Iterator[Job]:
    folder = Path(sys.argv[1])
    for number, fields in enumerate(json.loads((folder / "jobs.json").read_text())):
        yield Job(folder / str(number), **fields)


def layer_slices(widths: list[int]) -> Iterator[tuple[slice, tuple[int, int], slice]]:
    """For each layer, its weights among a net's parameters, their shape, and its biases."""
    start = 0
    for inputs, outputs in zip(widths, widths[1:]):
        biases = start + inputs * outputs
        yield slice(start, biases), (outputs, inputs), slice(biases, biases + outputs)
        start = biases + outputs


def warm_median(run: Callable[[], Answer]) -> tuple[float, Answer]:
    """The median time of three runs after a first that compiles, and the first one's answer."""
    answer = run()
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times), answer
