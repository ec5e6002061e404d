format_version: 1
data:
  sources:
  - starter
  labels: null
  dev_fraction: 0.1
  seed: 0
reading:
  premise_column: null
  hypothesis_column: null
  label_column: null
  label_order: []
  label_map: {}
  skip_broken: false
  header: true
  quoting: null
  encoding: null
  sheet: null
vocabulary:
  min_count: 1
  max_size: null
  pretrained_words: 30000
  max_tokens: 512
embeddings:
  source: random
  dim: null
  unknown_range: null
  seed: 0
model:
  train_embeddings: true
  lstm_path: auto
  architecture: hbmp
  units: 600
  hidden_units: 600
  dropout: 0.1
training:
  epochs: 20
  batch_size: 64
  optimizer: adam
  learning_rate: 0.0005
  decay: 0.2
  min_learning_rate: 1.0e-05
  patience: 3
  clip_norm: null
  seed: 0
