"""Writes values.npy, and one KIND-BINS.npy for each set of edges, into a folder."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def unit_values(data: str, length: int, random: np.random.Generator) -> Floats:
    """Values over [0, 1), give or take their tails."""
    match data:
        case "uniform" | "sorted":
            return random.random(length, np.float32)
        case "normal":
            return 0.5 + 0.05 * random.standard_normal(length, np.float32)
        case "constant":
            return np.full(length, 0.71, np.float32)
        case "exponential":
            return 0.125 * random.standard_exponential(length, np.float32)
        case "two-peaks":
            peaks = np.where(random.random(length, np.float32) < 0.3, np.float32(0.2), 0.75)
            return np.asarray(peaks + 0.02 * random.standard_normal(length, np.float32))
        case "heavy-tailed":
            angles = np.float32(np.pi) * random.random(length, np.float32)
            return np.asarray(0.5 + 0.01 * np.tan(angles))
        case "wave":
            period = np.sin(np.linspace(0, 2 * np.pi, 44_100, dtype=np.float32))
            noise = 0.001 * random.standard_normal(length, np.float32)
            return np.asarray(0.5 + 0.4 * np.resize(period, length) + noise)
        case "256-levels":
            levels = random.random(256, np.float32)
            return np.asarray(levels[random.integers(0, 256, length, np.uint8)])
        case "half-constant":
            values = random.random(length, np.float32)
            return np.where(values < 0.5, np.float32(0.3), 2 * values - 1)
    raise ValueError(f"no such data: {data}")


def make_edges(kind: str, bins: int, low: float, high: float) -> Floats:
    match kind:
        case "even":
            edges = low + (high - low) * np.arange(bins + 1) / bins
        case "random":
            inner = np.sort(np.random.default_rng(bins).uniform(low, high, bins - 1))
            edges = np.concatenate([[low], inner, [high]])
        case "log":
            edges = np.geomspace(high * 1e-5, high, bins + 1)
        case _:
            raise ValueError(f"no such edges: {kind}")
    return np.asarray(edges, np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("data")
    parser.add_argument("length", type=int)
    parser.add_argument("low", type=float)
    parser.add_argument("high", type=float)
    parser.add_argument("edges", nargs="*", metavar="KIND-BINS")
    options = parser.parse_args()

    values = unit_values(options.data, options.length, np.random.default_rng(1))
    values *= options.high - options.low
    values += options.low
    if any(name.startswith("log") for name in options.edges):
        np.abs(values, out=values)
    if options.data == "sorted":
        values.sort()
    np.save(options.folder / "values.npy", values)
    for name in options.edges:
        kind, bins = name.split("-")
        np.save(options.folder / name, make_edges(kind, int(bins), options.low, options.high))


if __name__ == "__main__":
    main()
