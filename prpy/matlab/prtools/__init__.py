"""PRTools as scripts see it: the bridge to prpy, and the routines for writing mappings."""
