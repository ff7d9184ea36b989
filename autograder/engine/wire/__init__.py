"""How tests and answers, in two processes, call each other."""
