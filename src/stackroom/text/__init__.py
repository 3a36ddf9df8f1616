"""Numbers, dates and languages as text writes them. Each is parsed here and nowhere else."""
