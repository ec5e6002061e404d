"""Schedules, the resumable loop, distribution, hyperparameter search and TensorBoard."""
