"""Times NumPy, boost-histogram and fast-histogram: libraries.py FOLDER KIND-BINS...

Prints `EDGES PEER MILLISECONDS` for each, and `EDGES checksum NUMBER` for the exact counts.
"""

import statistics
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import boost_histogram as bh  # type: ignore[import-not-found, unused-ignore]
import fast_histogram  # type: ignore[import-not-found, import-untyped, unused-ignore]
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def median_ms(call: Callable[[], object]) -> float:
    """The median of five runs, or one run if that takes over a second."""
    times = timeit.repeat(call, number=1, repeat=1)
    if times[0] < 1:
        times += timeit.repeat(call, number=1, repeat=4)
    return 1000 * statistics.median(times)


def peers(kind: str, values: Floats, edges: Floats) -> dict[str, Callable[[], object]]:
    """Each library's fastest call for this kind of edges."""
    bins, span = len(edges) - 1, (float(edges[0]), float(edges[-1]))

    def boost(axis: bh.axis.Axis) -> Callable[[], object]:
        return lambda: bh.Histogram(axis, storage=bh.storage.Int64()).fill(values)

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
    folder = Path(sys.argv[1])
    values = np.load(folder / "values.npy")
    ordered = np.sort(values)
    for name in sys.argv[2:]:
        edges = np.load(folder / f"{name}.npy")
        for peer, call in peers(name.split("-")[0], values, edges).items():
            print(name, peer, median_ms(call))
        counts = np.diff(np.searchsorted(ordered, edges)).astype(np.uint64)
        print(name, "checksum", counts @ np.arange(1, len(edges), dtype=np.uint64) ** 2)


if __name__ == "__main__":
    main()
