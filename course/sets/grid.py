"""The points whose entries can be stored in a few bits."""

import numpy as np

from course.core.arguments import Count, Positive, checked, converts_arrays
from course.core.arrays import Array


@converts_arrays
class Grid:
    """Each entry is one of 2^bits evenly spaced levels from −limit to limit. The set is not convex.

    Args:
        bits: the number of bits that store an entry.
        limit: the size of the largest level.

    Example:
        >>> course.Grid(bits=1).project([0.2, -3])
        array([ 1., -1.])
    """

    @checked
    def __init__(self, bits: Count, limit: Positive = 1.0) -> None:
        self.bits, self.limit, self.spacing = bits, limit, 2 * limit / (2**bits - 1)

    def project(self, v: Array) -> Array:
        """Round to the nearest level; a tie goes up."""
        half = 2 ** (self.bits - 1)
        return (np.clip(np.floor(v / self.spacing), -half, half - 1) + 0.5) * self.spacing


@converts_arrays
def bits_per_entry(x: Array) -> int:
    """The bits that an entry needs to say which of x's distinct values it has.

    Args:
        x: an array, such as quantized weights.
    """
    return (len(np.unique(x)) - 1).bit_length()
