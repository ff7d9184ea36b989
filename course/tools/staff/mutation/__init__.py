"""`course mutate`: finds the wrong answers that a task's cases let through."""
