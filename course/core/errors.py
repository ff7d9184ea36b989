"""The error that the commands show to a person."""


class CourseError(Exception):
    """Something that the user can mend. The message is one line, and says how."""
