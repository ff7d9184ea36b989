"""Checks for homework answers: the visible ones that students run, and the hidden ones that give marks."""

from course.checks.cases import Case as Case
from course.checks.failure import CheckFailed as CheckFailed
from course.checks.homework import Homework as Homework
from course.checks.tasks import Equivalent as Equivalent
from course.checks.tasks import Mistake as Mistake
from course.checks.tasks import Task as Task
from course.checks.tasks import load_tasks as load_tasks
