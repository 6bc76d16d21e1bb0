"""One-class classification: the data descriptions of dd_tools."""
