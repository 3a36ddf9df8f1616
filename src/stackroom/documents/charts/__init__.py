"""Bar, line and pie charts as tables, from their shapes and the labels around them."""
