"""Pictures in the plane: a function's level sets, and a method's path across them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from course.core.arrays import Array, to_host
from course.plots.style import INK

Interval = tuple[float, float]


class Landscape:
    """A function of two variables, evaluated once on a grid so that a widget can redraw it quickly."""

    def __init__(
        self, f: Callable[[Array], Any], xlim: Interval, ylim: Interval, *, points: int = 70
    ) -> None:
        self.xlim, self.ylim = xlim, ylim
        self.grid = np.linspace(*xlim, points), np.linspace(*ylim, points)
        self.values = np.array([[float(f(np.array([u, v]))) for u in self.grid[0]] for v in self.grid[1]])

    def draw(
        self,
        ax: Any,
        *,
        optimum: Array | None = None,
        levels: Any = 11,
        labels: tuple[str, str] = ("$x_1$", "$x_2$"),
        equal: bool = True,
    ) -> None:
        """Draw level sets, with a star at `optimum`. Equal scales keep right angles right."""
        if isinstance(levels, int):
            # Quantiles spread the curves over the picture however fast f grows.
            shares = np.linspace(0.07, 0.97, levels) ** 2
            levels = np.unique(np.quantile(self.values[np.isfinite(self.values)], shares))
        ax.contour(*self.grid, self.values, levels=levels, colors="#A9B7C2", linewidths=1, linestyles="solid")
        if optimum is not None:
            star(ax, optimum)
        ax.set(xlim=self.xlim, ylim=self.ylim, xlabel=labels[0], ylabel=labels[1])
        if equal:
            ax.set_aspect("equal")


def contour(ax: Any, f: Callable[[Array], Any], xlim: Interval, ylim: Interval, **options: Any) -> None:
    """Draw the level sets of f; `options` are those of `Landscape.draw`."""
    Landscape(f, xlim, ylim).draw(ax, **options)


def path(ax: Any, points: Array, label: str | None = None, **options: Any) -> None:
    """Draw iterates, one a row, from a ring at the start. A label goes into the legend."""
    points = np.asarray(to_host(points))
    (line,) = ax.plot(
        *points.T, **{"marker": "o", "markersize": 4.5, "linewidth": 1.7, "label": label} | options
    )
    ax.plot(*points[0], "o", color=line.get_color(), markerfacecolor="white", markersize=9, markeredgewidth=2)
    if label:
        ax.legend()


def star(ax: Any, point: Array) -> None:
    """Mark a solution."""
    ax.plot(*to_host(point), "*", color=INK, markeredgecolor="white", markersize=17, zorder=5)


def arrow(ax: Any, start: Array, end: Array, color: str, label: str | None = None) -> None:
    """Draw an arrow between two points. A label is kept for the legend."""
    shape = {"arrowstyle": "-|>", "color": color, "linewidth": 2.4, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", to_host(end), to_host(start), arrowprops=shape)
    if label:
        # A legend ignores annotations, so an empty line stands in for the arrow.
        ax.plot([], [], color=color, label=label)
