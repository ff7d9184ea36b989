"""Code that the notebook tests run inside a lecture's kernel, before and after its cells."""

import sys
import warnings

from support import standin

import course.core.device


def prepare(on_stand_in):
    """Make warnings and network calls errors, and choose the device."""

    def refuse_network(event, arguments):
        if event in ("socket.connect", "socket.getaddrinfo"):
            raise OSError(f"a lecture must run offline, but this one called {event}")

    sys.addaudithook(refuse_network)
    warnings.simplefilter("error")
    if on_stand_in:
        course.core.device.device = lambda: standin.DEVICE


def move_every_slider(expected):
    """Each slider, at its two ends, must give two pictures. A failed redraw is logged, which the test sees."""
    from ipywidgets.widgets.widget import _instances

    boxes = [box for box in _instances.values() if "course-widget" in getattr(box, "_dom_classes", ())]
    assert len(boxes) == expected, f"{len(boxes)} widgets, but {expected} cells are tagged as one"
    for row, image in (box.children for box in boxes):
        for slider in row.children:
            start, pictures = slider.index, set()
            for end in (0, len(slider.options) - 1):
                slider.index = end
                pictures.add(bytes(image.value))
            slider.index = start
            assert len(pictures) == 2, f"the slider {slider.description!r} changes nothing"
