"""What a name is bound to when the statement that sets it needs a missing library or a forbidden function."""

from typing import Any, NoReturn

ARITHMETIC = ("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow")
OTHER_USES = """call array getitem setitem iter next len contains bool int float index neg abs
    eq ne lt le gt ge enter exit mro_entries"""


class Unavailable:
    """Any use raises the statement's error again, which names the cause where a NameError would not."""

    def __init__(self, error: BaseException) -> None:
        self._error = error

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise self._error.with_traceback(None)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # IPython and NumPy probe every value for such attributes
            raise AttributeError(name)
        self._refuse()


for _use in (*ARITHMETIC, *(f"r{operator}" for operator in ARITHMETIC), *OTHER_USES.split()):
    setattr(Unavailable, f"__{_use}__", Unavailable._refuse)
