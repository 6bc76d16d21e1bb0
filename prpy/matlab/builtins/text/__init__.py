"""Text: character arrays, formatting, searching, parsing and display."""
