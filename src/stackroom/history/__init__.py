"""What the web reader keeps in a library: conversations, reports, grids and corrections."""
