"""The `course` command. Each subcommand imports what it needs, so that none waits for the libraries of another."""
