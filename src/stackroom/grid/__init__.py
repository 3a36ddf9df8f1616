"""The question grid: each question, asked of each document alone."""
