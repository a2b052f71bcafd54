"""What compiled modules do with vector instructions, by way of loops.pxd, and others do here.

Call these as `loops.name(...)`, which Cython resolves to the C version.
"""

import numpy as np

from yokohama.solving.tree import Array


def nearest(points: Array, centres: Array, found: Array) -> None:
    """Put in `found` the first of the centres that are nearest to each point.

    `points` has a row for each, and `centres` a column for each. There are at most 1,024 centres
    and 32 coordinates, which are whole numbers from 0 to 255.
    """
    exact = centres.astype(np.float64)
    found[:] = np.argmin((exact * exact).sum(axis=0) - 2 * (points @ exact), axis=1)
