"""Draws a dot for each case: chart.py FILE TITLE.

Each line of standard input has a row's title, a case, and the times of the histogram, its peer and
reading, with tabs between.
"""

import math
import sys

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]
from matplotlib import ticker  # type: ignore[import-not-found, unused-ignore]

cases = [line.split("\t") for line in sys.stdin]
titles = list(dict.fromkeys(case[0] for case in cases))
rows = [titles.index(case[0]) for case in cases]
against_peer = [float(case[3]) / float(case[2]) for case in cases]
against_reading = [float(case[4]) / float(case[2]) for case in cases]
has_reading = not all(map(math.isnan, against_reading))

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "histogram", "font.size": 9})
figure, (panels,) = plt.subplots(
    1, 1 + has_reading, figsize=(9, 3), sharey=True, squeeze=False, layout="constrained"
)
for panel, speeds in zip(panels, [against_peer, against_reading], strict=False):
    panel.plot(speeds, rows, "o", markersize=5, alpha=0.45)
    panel.axvline(1, color="black", linewidth=0.8)
    panel.grid(alpha=0.3)
panels[0].set(xscale="log", xlabel="times the speed of the fastest peer")
panels[0].xaxis.set(
    major_locator=ticker.LogLocator(subs=[1, 2, 5]),
    major_formatter="{x:g}×",
    minor_locator=ticker.NullLocator(),
)
panels[0].set_yticks(range(len(titles)), titles)
panels[0].invert_yaxis()
if has_reading:
    panels[1].set(xlim=(0, 1.05), xlabel="part of the speed of reading the input")
    panels[1].xaxis.set_major_formatter("{x:.0%}")
figure.suptitle(sys.argv[2])
figure.savefig(sys.argv[1], metadata={"Date": None})
