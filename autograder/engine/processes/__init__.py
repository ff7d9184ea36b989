"""Starting, watching and ending the processes that grade a notebook."""
