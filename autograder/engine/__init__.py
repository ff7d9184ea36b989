"""Grading one submission, or many at once. Nothing here knows of a class folder."""
