"""One offline page on how a class did."""
