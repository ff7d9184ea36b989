"""Reading notebooks: the master, a submission, and how the one is laid over the other."""
