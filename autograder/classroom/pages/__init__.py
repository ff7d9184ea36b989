"""Turns notebooks and typed text into safe HTML, and holds the templates of feedback and of the report."""
