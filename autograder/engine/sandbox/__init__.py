"""Where student code runs, and what confines it."""
