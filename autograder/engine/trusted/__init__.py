"""Where the tests run, and how far they believe the sandbox."""
