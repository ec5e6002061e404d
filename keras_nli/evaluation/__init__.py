"""Scores for classifiers and generators."""
