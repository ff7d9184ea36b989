"""Reading notebooks and starting kernels, for the checks, JupyterLab and the slides alike."""
