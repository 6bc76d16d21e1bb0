"""Pseudo-Euclidean spaces, in which any symmetric dissimilarities are distances."""
