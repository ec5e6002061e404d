#!/usr/bin/env bash
# Trains two small models on the synthetic starter corpus, and uses them. Downloads nothing.
set -euo pipefail

show() {
  printf '\n$ keras-nli'
  for word in "$@"; do
    if [[ $word == *" "* ]]; then printf ' "%s"' "$word"; else printf ' %s' "$word"; fi
  done
  printf '\n'
  keras-nli "$@"
}

premise="Two girls are playing a violin in a park."
hypotheses=(
  "Two children are making music outdoors."
  "Two girls are playing a violin after lunch."
  "Two girls are sleeping."
)
quick=(--data starter --set embeddings.dim=32 --set training.epochs=6)

show train hbmp "${quick[@]}" --out runs/demo-classifier \
  --set model.units=32 --set model.hidden_units=64 --set training.learning_rate=0.003
for hypothesis in "${hypotheses[@]}"; do
  show predict "$premise" "$hypothesis" --model runs/demo-classifier
done

show train reslstm "${quick[@]}" --out runs/demo-generator \
  --set model.units=64 --set model.dropout=0.1 \
  --set training.optimizer=adam --set training.learning_rate=0.01
show generate "$premise" -n 3 --model runs/demo-generator

printf '\nThe starter corpus is synthetic: these models know only its few dozen words.\n'
