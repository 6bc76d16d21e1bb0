"""Programs of many files: the search path, and running and converting them."""
