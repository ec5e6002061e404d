# The generator without its residual connections.
extends: reslstm
model:
  architecture: kolesnyk
