"""A class folder: an ordinary nbgrader course, with settings and a record of each result."""
