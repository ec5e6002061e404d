"""keras-nli's speed beside PyTorch's. docs/performance.md has the method and the figures."""
