"""PRTools' trained transformations and kernel methods."""
