"""What the commands of students, staff and the grader share: files, notebooks, kernels and error messages."""
