"""Times Python's libraries on the files of make_inputs.py: libraries.py memory|file KIND-BINS...

Prints `EDGES PEER MILLISECONDS` for each, and `EDGES checksum NUMBER` for the exact counts.
"""

import statistics
import sys
import timeit
from collections.abc import Callable
from typing import Any

import boost_histogram as bh  # type: ignore[import-not-found, unused-ignore]
import cv2  # type: ignore[import-not-found, unused-ignore]
import fast_histogram  # type: ignore[import-not-found, import-untyped, unused-ignore]
import ihist  # type: ignore[import-not-found, unused-ignore]
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Calls = dict[str, Callable[[], object]]


def median_ms(call: Callable[[], object]) -> float:
    """The median of seven runs, or of as many as start within a second."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 1:
        times.append(timeit.timeit(call, number=1))
    return 1000 * statistics.median(times)


def for_images(values: Array, bins: int) -> Calls:
    """A bin for each value. Both share an image's rows among all cores."""
    image = values[: len(values) // 4096 * 4096].reshape(-1, 4096)
    return {
        "OpenCV": lambda: cv2.calcHist([image], [0], None, [bins], [0, bins]),
        "ihist": lambda: ihist.histogram(image),
    }


def from_file(edges: Array) -> Calls:
    bins, span = len(edges) - 1, (float(edges[0]), float(edges[-1]))
    return {"fast-histogram": lambda: fast_histogram.histogram1d(np.load("values.npy"), bins, span)}


def from_memory(kind: str, values: Array, edges: Array) -> Calls:
    """Each library's fastest call for this kind of edges."""
    bins, span = len(edges) - 1, (float(edges[0]), float(edges[-1]))

    def boost(axis: bh.axis.Axis) -> Callable[[], object]:
        return lambda: bh.Histogram(axis, storage=bh.storage.Int64()).fill(values)

    if values.itemsize <= 2:
        return for_images(values, bins)
    if kind == "even":
        return {
            "NumPy": lambda: np.histogram(values, bins, span),
            "boost-histogram": boost(bh.axis.Regular(bins, *span)),
            "fast-histogram": lambda: fast_histogram.histogram1d(values, bins, span),
        }
    axis: bh.axis.Axis
    if kind == "log":
        axis = bh.axis.Regular(bins, *span, transform=bh.axis.transform.log)
    else:
        # It refuses repeated edges, whose bins are empty.
        axis = bh.axis.Variable(np.unique(edges))
    return {"NumPy": lambda: np.histogram(values, edges), "boost-histogram": boost(axis)}


def main() -> None:
    values = np.load("values.npy")
    ordered = np.sort(values, kind="stable" if values.itemsize <= 2 else None)
    for name in sys.argv[2:]:
        kind, edges = name.split("-")[0], np.load(f"{name}.npy")
        calls = from_file(edges) if sys.argv[1] == "file" else from_memory(kind, values, edges)
        for peer, call in calls.items():
            print(name, peer, median_ms(call))
        counts = np.diff(np.searchsorted(ordered, edges)).astype(np.uint64)
        print(name, "checksum", counts @ np.arange(1, len(edges), dtype=np.uint64) ** 2)


if __name__ == "__main__":
    main()
