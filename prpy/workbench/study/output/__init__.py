"""A result as text, as data and as files."""
