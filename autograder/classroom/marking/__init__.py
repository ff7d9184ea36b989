"""nbgrader's formgrader, opened on the written answers, with the rubric beside them and no need of a network."""
