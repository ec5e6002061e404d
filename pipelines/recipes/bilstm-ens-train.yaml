# HBMP with trainable initial states.
extends: hbmp
model:
  architecture: bilstm-ens-train
