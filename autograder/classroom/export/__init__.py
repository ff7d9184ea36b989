"""What goes back to the LMS, and the tables for the staff."""
