"""What MATLAB's indexing, fields, operators and functions do to datasets and mappings."""
