# The residual LSTM generator, with the settings of Guo, Zhang, Zhao and Liu (2017).
format_version: 1
data:
  labels: [entailment]
vocabulary:
  min_count: 2  # Not in the paper. The rarest words teach the model what an unknown one is.
embeddings:
  source: glove.840B.300d
  unknown_range: 1.7320508  # The square root of 3.
model:
  architecture: reslstm
  units: 300
  dropout: 0.5
  copy_words: false
training:
  epochs: 20
  batch_size: 64
  optimizer: sgd
  learning_rate: 0.3
  decay: 1.0
  patience: 3
  clip_norm: 5.0  # Not in the paper. Chosen on dev.
  seed: 0
tuning:  # For `keras-nli tune`. Not from the paper.
  epochs: 3
  space:
    model.dropout: {min: 0.1, max: 0.5}
    training.learning_rate: {min: 0.1, max: 1.0, log: true}
