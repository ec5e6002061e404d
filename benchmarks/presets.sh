#!/usr/bin/env bash
# Trains the two presets in OUT. Needs the teacher extra and WordNet. The same command resumes.
#
#   benchmarks/presets.sh DATA OUT
#
# DATA holds the folders snli and multinli. VECTORS names a file of GloVe 6B 50d, if there is one.
set -euo pipefail

data=$1 out=$2
keras-nli train reslstm-draft --data "$data/snli" --out "$out/reslstm-draft" \
  --set embeddings.source="${VECTORS:-glove.6B.50d}"

taught=(
  --data "$data/snli"
  --set augmentation.generator="$out/reslstm-draft"
  --set distillation.store="$out/answers.sqlite"
)
keras-nli train hbmp-small --out "$out/hbmp-small" "${taught[@]}" --data "$data/multinli"
keras-nli train reslstm-taught --out "$out/reslstm-taught" "${taught[@]}" --data "$data/multinli" \
  --from "$out/reslstm-draft"
keras-nli train reslstm-small --out "$out/reslstm-small" "${taught[@]}" --from "$out/reslstm-taught"

echo "To ship one, copy its model.keras to saved_models/presets/NAME.keras, and update its card."
