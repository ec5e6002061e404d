# Three stacked BiLSTMs, each of them max-pooled.
extends: hbmp
model:
  architecture: bilstm-stack
