"""From marks on a page to paragraphs, table rows and figures, each word with its box."""
