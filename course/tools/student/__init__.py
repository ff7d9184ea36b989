"""What a student runs: a working copy of the course, JupyterLab on it, `course check` and `course doctor`."""
