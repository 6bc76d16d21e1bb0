"""PRTools' field ``data``, and help for those who come from MATLAB."""
