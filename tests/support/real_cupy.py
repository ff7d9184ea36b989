"""Puts the stand-in's calls to real CuPy, which needs no GPU to say whether it accepts a call's arguments.

Each stand-in array is replaced by a CuPy array of the same shape and dtype that has no memory behind it. The call
then fails either on its arguments, which is our fault, or when it reaches the missing driver, which is not.
Each form of call (the function, its keywords and the kinds of its arguments) is tried once a process.
"""

from functools import cache
from importlib.util import find_spec

import numpy as np

INSTALLED = find_spec("cupy") is not None
REFUSALS = (TypeError, ValueError, IndexError, AttributeError, NotImplementedError)
_accepted_forms = set()


def _is_stand_in(x):
    return hasattr(type(x), "__cuda_array_interface__")


@cache
def _has_gpu():
    import cupy

    try:
        return cupy.cuda.runtime.getDeviceCount() > 0
    except cupy.cuda.runtime.CUDARuntimeError:
        return False


def _cupy_array(host):
    import cupy

    if _has_gpu():  # the call will really run, so it needs real memory
        return cupy.asarray(host)
    nowhere = cupy.cuda.UnownedMemory(ptr=256, size=host.nbytes, owner=None, device_id=0)
    return cupy.ndarray(host.shape, host.dtype, cupy.cuda.MemoryPointer(nowhere, 0))


def _with_cupy_arrays(x):
    if _is_stand_in(x):
        return _cupy_array(x._host)
    if type(x) in (list, tuple):
        return type(x)(map(_with_cupy_arrays, x))
    return {key: _with_cupy_arrays(value) for key, value in x.items()} if isinstance(x, dict) else x


def _form(x):
    if _is_stand_in(x):
        return x._host.ndim, x._host.dtype
    if type(x) is tuple:
        return tuple(map(_form, x))
    if type(x) is list:
        return frozenset(map(_form, x))
    return x if isinstance(x, str | bool | type) else type(x)


def check(function, args, kwargs, name=None):
    """Raise what CuPy raises on `function(*args, **kwargs)`, unless it is only the lack of a GPU."""
    form = name or function, _form(args), tuple(kwargs), _form(tuple(kwargs.values()))
    if not INSTALLED or form in _accepted_forms:
        return
    import cupy

    try:
        function(*_with_cupy_arrays(args), **_with_cupy_arrays(kwargs))
    except REFUSALS as error:
        error.add_note(f"CuPy {cupy.__version__} refuses this call of {name or function}.")
        raise
    except (RuntimeError, ImportError):  # no driver, or no CUDA library
        if _has_gpu():
            raise
    _accepted_forms.add(form)


def check_numpy_function(function, args, kwargs):
    """Hand the call over as NumPy does. That also covers `like=`, which is no longer among the keywords."""

    def call(*args, **kwargs):
        array = _cupy_array(np.zeros(1))
        if array.__array_function__(function, (type(array),), args, kwargs) is NotImplemented:
            raise TypeError(f"CuPy has no {function.__name__}")

    check(call, args, kwargs, name=function)


def check_method(name, args, kwargs):
    check(lambda array, *rest, **options: getattr(array, name)(*rest, **options), args, kwargs, name=name)


@cache
def check_attribute(name):
    if INSTALLED:
        import cupy

        getattr(cupy.ndarray, name)
