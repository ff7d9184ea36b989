"""What a bundle tells the grader that runs on Gradescope."""

from dataclasses import dataclass, replace

from autograder.engine.batches import Recipe
from autograder.limits import Limits

FILE_NAME = "orders.pickle"  # read by the very code that wrote it, since the bundle holds both
OWN_MEMORY_MB = 320  # for the grader's own processes, and the libraries that they load
MARGIN_SECONDS = 45  # for Python to start, and for the results to be written


@dataclass(frozen=True)
class Orders:
    recipe: Recipe  # as `autograder grade` would have it
    memory_mb: int  # of the whole container
    minutes: float  # after which Gradescope stops the container
    marked_by_hand: frozenset[tuple[str, str]]  # the notebook and name of each test that cannot be run

    @property
    def limits(self) -> Limits:
        """The class's, but for memory: Gradescope would kill the whole run before the class's limit was reached."""
        limits = self.recipe.limits
        return replace(limits, memory_mb=min(limits.memory_mb, self.memory_mb - OWN_MEMORY_MB))

    @property
    def seconds(self) -> float:
        return 60 * self.minutes - MARGIN_SECONDS
