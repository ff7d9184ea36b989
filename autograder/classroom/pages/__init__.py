"""The two offline pages, feedback and the report. They run no script and fetch nothing."""
