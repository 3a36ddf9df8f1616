"""The cells of Excel and OpenDocument workbooks, as they are shown."""
