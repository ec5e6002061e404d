# The generator without its residual connections, and with a bidirectional encoder.
extends: reslstm
model:
  architecture: bilstm-seq2seq
