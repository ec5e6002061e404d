# The paper's wider HBMP, for sentence embeddings.
extends: hbmp
model:
  units: 1200
