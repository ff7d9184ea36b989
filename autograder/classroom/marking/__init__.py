"""The page on which people mark answers, one question at a time, and its server."""
