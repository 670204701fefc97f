"""Reading handwritten answers from scanned worksheets."""
