"""Turning the notebooks into slides, handouts, a site and a student edition."""
