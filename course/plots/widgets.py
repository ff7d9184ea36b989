"""The one widget: sliders that redraw a figure under a kernel, or pick a ready frame in a static build."""

import json
import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from itertools import product
from math import prod
from types import FunctionType
from typing import Any

from course.plots.canvas import Size, data_url, encode, image_tag, new_figure, show_html
from course.plots.style import CSS_PIXELS_PER_INCH, style

MOST_FRAMES = 64

# An attribute rather than a script, so that the HTML works wherever it is pasted.
PICK_FRAME = """
let frame = 0;
for (const input of this.querySelectorAll('input')) {
  const texts = JSON.parse(input.dataset.texts);
  input.nextElementSibling.textContent = texts[input.value];
  input.setAttribute('aria-valuetext', texts[input.value]);
  frame = frame * texts.length + Number(input.value);
}
this.querySelector('img').src = JSON.parse(this.dataset.frames)[frame];
"""


class Slider:
    """A choice among listed numbers or words, starting at the one nearest to `start`. Its label is plain text.

    Args:
        label: the text beside the slider.
        values: the two or more numbers or words to choose among.
        start: the value to start at. By default it is the first.
        format: how a number is shown, as in an f-string: ".2f" gives two decimals.
    """

    def __init__(self, label: str, values: Iterable[Any], start: Any = None, *, format: str = "g") -> None:
        self.label = label
        self.values = [value.item() if hasattr(value, "item") else value for value in values]
        if len(self.values) < 2:
            raise ValueError(f"the slider {label!r} needs at least two values")
        self.texts = [value if isinstance(value, str) else f"{value:{format}}" for value in self.values]
        if start is None or start in self.values or isinstance(start, str):
            self.start = 0 if start is None else self.values.index(start)
        else:
            self.start = min(range(len(self.values)), key=lambda i: abs(self.values[i] - start))


class _Frames:
    """Draws the picture for each position of the sliders, on one figure whose layout is then kept still."""

    def __init__(
        self, draw: Callable[..., None], sliders: dict[str, Slider], panels: int, **options: Any
    ) -> None:
        self.draw, self.sliders = _with_own_globals(draw), sliders
        self.start = tuple(slider.start for slider in sliders.values())
        with style():
            self.figure, self.axes = new_figure(panels, dpi=120, **options)
        self.figure.get_layout_engine().set(w_pad=0.12)  # room for tick labels that grow in other frames
        self.picture = lru_cache(MOST_FRAMES)(self._render)
        self.picture(self.start)
        self.figure.set_layout_engine("none")

    def _render(self, position: tuple[int, ...]) -> bytes:
        values = {
            name: slider.values[i] for (name, slider), i in zip(self.sliders.items(), position, strict=True)
        }
        with style():
            for ax in self.figure.axes:
                ax.clear()
            self.draw(self.axes, **values)
            return encode(self.figure, "webp", quality=82, method=0)


def _with_own_globals(draw: Any) -> Callable[..., None]:
    """`draw`, and the notebook's other functions, seeing each name as it is now, though later cells reuse it."""
    if not isinstance(draw, FunctionType):
        return draw
    names = dict(draw.__globals__)

    def rebound(function: FunctionType) -> FunctionType:
        copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
        copy.__kwdefaults__ = function.__kwdefaults__
        return copy

    for name, value in names.items():
        if isinstance(value, FunctionType) and value.__globals__ is draw.__globals__:
            names[name] = rebound(value)
    return rebound(draw)


def explore(
    draw: Callable[..., None],
    alt: str,
    panels: int = 1,
    *,
    size: Size | None = None,
    width_ratios: list[float] | None = None,
    **sliders: Slider,
) -> None:
    """Show `draw(axes, name=value, ...)` under one slider a name: `explore(draw, alt, step=Slider(...))`.

    `draw` gets cleared axes (an array of them, for several panels) and must add no others. With COURSE_STATIC
    set, every combination of values is drawn ahead, so there may be at most 64.

    Args:
        draw: the function that draws one picture. It gets the axes, and each slider's value by name.
        alt: a description of the picture, which a screen reader says in its place.
        panels: the number of panels side by side.
        size: the width and height in inches.
        width_ratios: the panels' widths, relative to each other.
        sliders: one `Slider` for each of the other parameters of `draw`.

    Example:
        >>> def draw(ax, power):
        ...     ax.plot(np.linspace(0, 1) ** power)
        >>> course.explore(draw, "Powers of t.", power=course.Slider("power", [1, 2, 4]))
    """
    frames = prod(len(slider.values) for slider in sliders.values())
    if not 2 <= frames <= MOST_FRAMES:
        raise ValueError(f"the sliders make {frames} pictures; a widget holds from 2 to {MOST_FRAMES}")
    show = _show_static if os.environ.get("COURSE_STATIC") else _show_live
    size = size or (8.0 if panels == 1 else 11.0, 3.8)
    show(_Frames(draw, sliders, panels, size=size, width_ratios=width_ratios), alt)


def _show_static(frames: _Frames, alt: str) -> None:
    sliders = frames.sliders.values()
    positions = product(*(range(len(slider.values)) for slider in sliders))
    urls = [data_url(frames.picture(position), "webp") for position in positions]
    controls = "".join(
        f'<label style="margin-right:1.5em;white-space:nowrap">{escape(slider.label)} '
        f'<input type="range" autocomplete="off" min="0" max="{len(slider.values) - 1}" value="{slider.start}" '
        f'data-texts="{escape(json.dumps(slider.texts))}"> <output style="display:inline-block;text-align:left;'
        f'min-width:{max(map(len, slider.texts))}ch">{escape(slider.texts[slider.start])}</output></label> '
        for slider in sliders
    )
    image = image_tag(frames.figure, data_url(frames.picture(frames.start), "webp"), alt)
    show_html(
        f'<div class="course-widget" oninput="{escape(PICK_FRAME)}" data-frames="{escape(json.dumps(urls))}">'
        f'<div class="course-controls">{controls}</div>{image}</div>',
        alt,
    )


def _show_live(frames: _Frames, alt: str) -> None:
    import ipywidgets
    from IPython.display import display
    from traitlets import Unicode

    controls = [
        ipywidgets.SelectionSlider(
            description=slider.label,
            options=[(text, i) for i, text in enumerate(slider.texts)],
            value=slider.start,
            style={"description_width": "initial"},
            layout={"width": "480px", "max_width": "100%"},
        )
        for slider in frames.sliders.values()
    ]
    # An Image, since Output widgets hang headless runs at random and flicker in a browser.
    width = frames.figure.get_figwidth() * CSS_PIXELS_PER_INCH
    image = ipywidgets.Image(
        value=frames.picture(frames.start), format="webp", tooltip=alt, layout={"width": f"{width:.0f}px"}
    )

    # The browser's side of a tooltip reads a description, and fails on an Image, which has none.
    image.add_traits(description=Unicode().tag(sync=True))

    def redraw(_: Any) -> None:
        image.value = frames.picture(tuple(control.value for control in controls))

    for control in controls:
        control.observe(redraw, "value")
    row = ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"}).add_class("course-controls")
    display(ipywidgets.VBox([row, image]).add_class("course-widget"))
