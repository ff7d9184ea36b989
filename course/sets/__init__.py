"""Convex sets, with their projections and linear oracles."""
