# The preset of this name, if started --from a reslstm-draft. It needs the teacher extra; see
# benchmarks/presets.sh.
format_version: 1
extends: reslstm-draft
augmentation:
  recombined: 40000  # No substitutions: the entailed ones would teach it to copy.
  generated: 10000
distillation:
  teacher: cross-encoder/nli-MiniLM2-L6-H768
  precision: int8
  teacher_share: 0.0
  min_confidence: 0.8
training:
  epochs: 2
  learning_rate: 1.5e-3
  anneal: true
  min_hypothesis_words: 6  # Or it says "A man is outside." of every man.
