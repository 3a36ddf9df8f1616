"""What a PDF holds and draws, through pdfium."""
