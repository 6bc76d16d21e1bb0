"""PRTools' trained regressions."""
