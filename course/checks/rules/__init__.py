"""What an answer may call and import. The grader, `course check` and a notebook's own checks all apply these rules."""

#: Forbidden in every assignment, unless its `allowed` list names them.
SOLVERS = ("course.methods", "course.models.optima")
#: SciPy has solvers of its own, and autograd, on which `course.autodiff` is built, would answer any derivative.
OTHER_LIBRARIES = ("scipy", "autograd")
#: Forbidden in an assignment that has an `allowed` list, unless the list names them.
LIBRARIES = (*SOLVERS, "course.functions", "course.sets", "course.models", *OTHER_LIBRARIES)
