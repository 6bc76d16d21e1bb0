"""From the text of one .m file to the text of a Python module."""
