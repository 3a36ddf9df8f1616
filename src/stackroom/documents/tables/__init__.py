"""Tables: found on a page or a sheet, and turned into one element a row."""
