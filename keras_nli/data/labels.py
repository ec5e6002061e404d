"""Label names and their order."""

NLI_LABELS = ("entailment", "neutral", "contradiction")
