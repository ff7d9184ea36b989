"""The commands for instructors. The student edition leaves this folder out."""
