"""The one test that each family of methods makes of its bad input."""

import pytest

import course


def refusals(*cases):
    """A test of each (build, message): making the method, or taking its first steps, raises that ValueError."""

    @pytest.mark.parametrize(("build", "message"), cases)
    def test(build, message):
        with pytest.raises(ValueError, match=message):
            course.run(build(), 5)

    return test
