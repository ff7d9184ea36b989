"""Grades many submissions at once, on this machine or on a cluster."""

import os
from concurrent.futures import ThreadPoolExecutor

from autograder.engine.batches import Pool, Recipe, Results, Submissions, as_they_finish
from course.core.errors import CourseError


class LocalPool:
    """Each thread only watches the processes that do one submission's work."""

    def __init__(self, recipe: Recipe, jobs: int | None) -> None:
        self._jobs = jobs or (
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )
        self._grader = recipe.grader()
        self._threads = ThreadPoolExecutor(self._jobs)

    def grade(self, submissions: Submissions) -> Results:
        submit = lambda files: self._threads.submit(self._grader.grade, files)
        return as_they_finish(submissions, submit, lambda: 2 * self._jobs)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._grader.close()
        self._threads.shutdown()


def open_pool(recipe: Recipe, *, jobs: int | None, scheduler: str | None) -> Pool:
    if scheduler is None:
        return LocalPool(recipe, jobs)
    try:
        from autograder.engine.cluster import ClusterPool
    except ModuleNotFoundError:
        raise CourseError("--scheduler needs Dask: install the extra, optimization-course[dask].") from None
    return ClusterPool(recipe, scheduler)
