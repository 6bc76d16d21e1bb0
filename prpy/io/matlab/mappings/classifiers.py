"""PRTools' trained classifiers and trained combiners."""
