# One max-pooled BiLSTM (Conneau et al., 2017), trained as HBMP is.
extends: hbmp
model:
  architecture: infersent
  units: 2048
