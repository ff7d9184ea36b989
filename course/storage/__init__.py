"""Files that a person keeps: written whole, told apart from their own, and read with errors in plain words."""
