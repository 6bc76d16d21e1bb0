"""Files: streams, folders, and tables of text."""
