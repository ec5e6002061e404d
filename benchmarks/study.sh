#!/usr/bin/env bash
# The HBMP paper's study: trains its models, then writes each of its tables into OUT.
#
#   benchmarks/study.sh DATA OUT [SIZE...]
#
# DATA holds the folders snli, multinli, scitail, breaking_nli and senteval.
# SIZE is 600 or 1200, the paper's, or small for two CPU cores. By default it is both of the paper's.
# VECTORS names other word vectors than GloVe 840B. The same command resumes.
set -euo pipefail

data=$1 out=$2
shift 2
[ $# -gt 0 ] || set -- 600 1200

train() {  # CORPUS RECIPE EPOCHS_IF_SMALL FOLDER...
  local run=$runs/$1-$2 recipe=$2 epochs=$3 units=$size flags=()
  shift 3
  for corpus in "$@"; do flags+=(--data "$data/$corpus"); done
  if [ "$size" = small ]; then
    units=$([ "$recipe" = infersent ] && echo 96 || echo 32)  # Equally wide sentence vectors.
    flags+=(--set model.hidden_units=128 --set training.epochs="$epochs")
    flags+=(--set training.batch_size=256 --set training.learning_rate=0.004)
  elif [ "$recipe" = infersent ]; then
    units=2048
    run=$out/600/${run##*/}  # One InferSent serves both of the paper's sizes.
    [ "$size" = 600 ] || { mkdir -p "$runs"; ln -sfn "../600/${run##*/}" "$runs/"; }
  fi
  [ -f "$run/model.keras" ] ||
    keras-nli train "$recipe" --out "$run" --set model.units="$units" "${flags[@]}" \
      --set embeddings.source="${VECTORS:-glove.840B.300d}"
}

table() {  # NAME COMMAND...
  local file=$runs/$1.txt
  shift
  if [ ! -f "$file" ]; then
    keras-nli "$@" >"$file.partial"
    mv "$file.partial" "$file"
  fi
  printf '\n== %s\n\n' "$file"
  cat "$file"
}

for size in "$@"; do
  case $size in small | 600 | 1200) ;; *) echo "SIZE is small, 600 or 1200, not $size." >&2 && exit 2 ;; esac
  runs=$out/$size
  for recipe in hbmp infersent; do
    train snli $recipe 2 snli
    train multinli $recipe 3 multinli
    train scitail $recipe 5 scitail
    train allnli $recipe 2 snli multinli
  done
  ablations=(bilstm-ens bilstm-ens-train bilstm-ens-tied bilstm-stack)
  for recipe in "${ablations[@]}"; do train snli "$recipe" 2 snli; done

  table architectures compare "$runs"/snli-{hbmp,infersent} "${ablations[@]/#/$runs/snli-}"
  for split in dev_matched dev_mismatched; do
    table "multinli-$split" compare "$runs"/multinli-{hbmp,infersent} --split $split
  done
  table scitail compare "$runs"/scitail-{hbmp,infersent}
  table breaking-nli compare "$runs"/snli-{hbmp,infersent} --data "$data/breaking_nli"
  for recipe in hbmp infersent; do
    table "breaking-nli-$recipe" evaluate "$data/breaking_nli" --model "$runs/snli-$recipe"
    table "senteval-$recipe" senteval "$data/senteval" --model "$runs/allnli-$recipe" \
      --protocol "$([ "$size" = small ] && echo quick || echo paper)"
  done
done
