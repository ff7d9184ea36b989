"""Running a class over a term, on top of the engine: from an LMS's download to its grade file."""
