# The preset of this name, if started --from a reslstm-taught. It needs the teacher extra; see
# benchmarks/presets.sh.
format_version: 1
extends: reslstm-taught
augmentation:
  recombined: 0
  generated: 0
  reinflected: 6432  # All that the subset of SNLI gives.
training:
  epochs: 2
