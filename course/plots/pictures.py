"""Grey images side by side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course.core.arrays import Array, to_host


def images(
    ax: Any, pictures: Array, captions: Sequence[Any] = (), *, columns: int = 10, **options: Any
) -> None:
    """Tile images in one pair of axes, each over its caption. A flat row is read as a square image.

    The default is ink on white for values in [0, 1]; `options` such as `cmap` and `vmin` go to `imshow`.

    Args:
        ax: the Matplotlib axes to draw on, as from `figure`.
        pictures: a stack of images, or a matrix with one flattened square image in each row.
        captions: the text under each image.
        columns: the most images in a row.
        options: passed on to Matplotlib's `imshow`.

    Example:
        >>> with course.plots.figure("Two crosses.") as ax:
        ...     course.plots.images(ax, [np.eye(3) + np.eye(3)[::-1]] * 2, ["left", "right"])
    """
    tiles = np.asarray(to_host(pictures))
    if tiles.ndim == 2:
        tiles = tiles.reshape(len(tiles), round(tiles.shape[1] ** 0.5), -1)
    count, height, width = tiles.shape
    across, down = width + max(1, width // 14), height + max(1, height // (3 if len(captions) else 14))
    corners = [(down * (i // columns), across * (i % columns)) for i in range(count)]
    sheet = np.full((corners[-1][0] + down, across * min(columns, count)), np.nan)
    for (top, left), tile in zip(corners, tiles, strict=True):
        sheet[top : top + height, left : left + width] = tile
    ax.imshow(sheet, **{"cmap": "gray_r", "vmin": 0, "vmax": 1, "interpolation": "nearest"} | options)
    for (top, left), caption in zip(corners, to_host(captions), strict=False):
        ax.text(left + width / 2, top + height, str(caption), ha="center", va="top", fontsize=13)
    ax.set_axis_off()
