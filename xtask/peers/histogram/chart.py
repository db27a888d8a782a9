"""Draws the grid: chart.py FILE TITLE, with `DATA EDGES BINS OURS PEER` lines on standard input."""

import sys

import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]

rows = [line.split() for line in sys.stdin]
data_sets = list(dict.fromkeys(row[0] for row in rows))
kinds = list(dict.fromkeys(row[1] for row in rows))

plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "histogram", "font.size": 9})
figure, panels = plt.subplots(
    1, len(data_sets), figsize=(10, 3.6), sharey=True, layout="constrained"
)
for panel, data in zip(panels, data_sets, strict=True):
    for index, kind in enumerate(kinds):
        cells = [[float(number) for number in row[2:]] for row in rows if row[:2] == [data, kind]]
        bins, ours, peer = zip(*cells, strict=True)
        panel.loglog(bins, ours, f"C{index}o-", markersize=4, label=f"{kind} edges")
        panel.loglog(bins, peer, f"C{index}x:", markersize=4, label=f"{kind} edges, fastest peer")
    panel.set(title=f"{data} data", xlabel="bins")
    panel.grid(alpha=0.3)
panels[0].set_ylabel("kernel time, ms (lower is better)")
panels[0].yaxis.set_major_formatter("{x:g}")
figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(kinds))
figure.suptitle(sys.argv[2])
figure.savefig(sys.argv[1], metadata={"Date": None})
