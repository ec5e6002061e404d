"""From a next-token function to sentences: search, guidance and selection."""
