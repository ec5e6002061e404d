# 600D HBMP, with the settings of Talman, Yli-Jyrä and Tiedemann (2019).
format_version: 1
vocabulary:
  pretrained_words: 30000  # Stands in for the authors' vocabulary, which took in dev and test text.
embeddings:
  source: glove.840B.300d
model:
  architecture: hbmp
  units: 600
  hidden_units: 600
  dropout: 0.1
training:
  epochs: 20
  batch_size: 64
  optimizer: adam
  learning_rate: 5.0e-4
  decay: 0.2
  min_learning_rate: 1.0e-5
  patience: 3
  seed: 0
tuning:  # For `keras-nli tune`. Not from the paper.
  epochs: 3
  space:
    model.dropout: {min: 0.0, max: 0.4}
    training.learning_rate: {min: 1.0e-4, max: 3.0e-3, log: true}
