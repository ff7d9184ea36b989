"""Reading notebooks: the master, a submission, how the one is laid over the other, and the order of running."""
