"""Guards against data leakage."""
