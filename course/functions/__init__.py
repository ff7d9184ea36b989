"""Functions to minimize, with their oracles and constants. One file a family."""
