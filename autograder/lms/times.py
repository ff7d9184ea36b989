"""Reads a time as a person or an LMS writes it, in any language."""

import re
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache
from typing import Any

CLOCK = re.compile(r"\d[:h]\d\d")
END_OF_DAY = time(23, 59)
FIGURES_ONLY = re.compile(r"(?<![\d./-])\d{1,2}[./-]\d{1,2}[./-]\d{2,4}")
# How Brightspace and Moodle write a time in English. These spare a class the slow general parser.
ENGLISH = ("%b %d, %Y %I:%M %p", "%A, %d %B %Y, %I:%M %p")


@cache
def read_time(text: str) -> datetime:
    """A day alone means 23:59. The ValueError says what is wrong, to follow the name of a place."""
    with suppress(ValueError):
        return datetime.combine(date.fromisoformat(text), END_OF_DAY)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for layout in ENGLISH:
        with suppress(ValueError):
            return datetime.strptime(text, layout)
    orders = ["DMY", "MDY"] if FIGURES_ONLY.search(text) else [""]
    found = (_parser(order).get_date_data(text) for order in orders)
    moments = {
        each.date_obj if each.period == "time" else datetime.combine(each.date_obj, END_OF_DAY)
        for each in found
        if each.date_obj
    }
    if len(moments) != 1:
        fault = "could have the day or the month first" if moments else "is not a time"
        raise ValueError(f"{text!r} {fault}. Write it like 2027-02-03 23:59.")
    return moments.pop()


@cache
def _parser(order: str) -> Any:
    """A parser tries first the languages that it has met, so one is kept for a whole file."""
    import dateparser  # slow to import

    strict = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "RETURN_TIME_AS_PERIOD": True}
    settings = strict | ({"DATE_ORDER": order} if order else {})
    return dateparser.DateDataParser(settings=settings, try_previous_locales=True)
