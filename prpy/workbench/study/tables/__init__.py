"""The table of a study: its columns' roles, its classes, and the rows and features to use."""
