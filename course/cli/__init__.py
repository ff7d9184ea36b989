"""The `course` command. Each subcommand imports what it needs, so that none waits for another's libraries."""
