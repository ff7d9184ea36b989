"""What a student runs: a working copy of the course, JupyterLab on it, and a check of the installation."""
