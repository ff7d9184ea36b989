"""Reading notebooks and running them, for the checks, JupyterLab and the slides alike."""
