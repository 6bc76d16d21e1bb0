"""Splitting, training and testing."""
