"""The `ask` and `report` loops: the one place where the planner, the writer and memory meet."""
