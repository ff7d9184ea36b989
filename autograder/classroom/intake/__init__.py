"""Brings a download into a class: whose each attempt is, and which one counts."""
