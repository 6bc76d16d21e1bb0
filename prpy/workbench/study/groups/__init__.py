"""The groups of rows, such as dishes or patients, that a split must keep whole."""
