"""Which cells of a submitted notebook run, and in what order. `course check` and the grader share this."""
