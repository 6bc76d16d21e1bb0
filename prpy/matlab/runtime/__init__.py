"""MATLAB's values, indexing and operators: the helpers that converted code calls."""
