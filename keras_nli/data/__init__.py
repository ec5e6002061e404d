"""Sentence pairs from files, corpora and TensorFlow Datasets."""
