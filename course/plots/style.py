"""The one look of every figure: large type, and Okabe and Ito's colour-blind-safe palette."""

from contextlib import AbstractContextManager
from typing import Any

BLUE, RED, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
INK, GREY = "#222222", "#8A8A8A"
COLORS = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, INK)
CSS_PIXELS_PER_INCH = 100

SETTINGS: Any = {
    "font.size": 14,
    "axes.titlesize": 15,
    "legend.fontsize": 13,
    "xtick.labelsize": 13,
    "ytick.labelsize": 13,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#E6E6E6",
    "lines.linewidth": 2.4,
    "legend.framealpha": 0.85,
    "legend.edgecolor": "none",
    "legend.handlelength": 1.6,
    "legend.labelspacing": 0.3,
    "image.cmap": "viridis",
    "figure.facecolor": "white",
}


def style() -> AbstractContextManager[None]:
    """The course's settings for the length of a `with` block, leaving the reader's own plots alone."""
    import matplotlib
    from matplotlib.rcsetup import cycler

    return matplotlib.rc_context(SETTINGS | {"axes.prop_cycle": cycler(color=COLORS)})


def legend_outside(ax: Any, *entries: Any, **options: Any) -> None:
    """Put the legend to the right of the axes, where it hides nothing. The arguments go to `Axes.legend`.

    Args:
        ax: the Matplotlib axes to draw on, as from `figure`.
        entries: the labels, or the handles and then the labels. By default they are those of what was drawn.
        options: passed on to `Axes.legend`, as `title` is.

    Example:
        >>> with course.plots.figure("A line.") as ax:
        ...     _ = ax.plot([0, 1], label="rising")
        ...     course.plots.legend_outside(ax)
    """
    ax.legend(*entries, loc="center left", bbox_to_anchor=(1, 0.5), **options)
