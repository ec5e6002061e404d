# HBMP with zero initial states.
extends: hbmp
model:
  architecture: bilstm-ens
