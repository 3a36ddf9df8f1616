"""Many reports in one run, and the input files and dispatch that the grid uses too."""
