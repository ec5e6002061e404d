# HBMP with zero initial states and one set of weights for all three BiLSTMs.
extends: hbmp
model:
  architecture: bilstm-ens-tied
