"""The page that a student gets back. It never holds a hidden test, a model answer or an unapplied rubric item."""

from autograder.classroom.feedback.page import FeedbackPages, refresh_feedback

__all__ = ["FeedbackPages", "refresh_feedback"]
