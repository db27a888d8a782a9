"""What `histogram --input FILE --csv` does, as a NumPy user would write it."""

import sys

import numpy as np

counts, edges = np.histogram(np.load(sys.argv[1], mmap_mode="r"), 100)
print("lower,upper,count")
for row in zip(edges, edges[1:], counts, strict=False):
    print(*row, sep=",")
