"""From a page's words to its paragraphs, headings and figures, in reading order."""
