"""Dissimilarities: DisTools, which learns from a matrix of distances between objects."""
