#!/usr/bin/env bash
# Trains the presets in OUT. Needs the teacher and prose extras, spaCy's English model and WordNet.
# The same command resumes.
#
#   benchmarks/presets.sh DATA OUT
#
# DATA holds the folders snli and multinli, the other corpora of hbmp-prose's card in more/,
# wikipedia.txt.gz, wikisplit.jsonl.gz and any other text in prose/, and sentences with their facts in
# facts/. VECTORS names a file of GloVe 6B 50d, if there is one.
set -euo pipefail

data=$1 out=$2 here=$(dirname "$0")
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

python "$here/premises.py" "$data"/multinli/*_train.jsonl.gz \
  "$data"/more/{multinli,rte}_train.jsonl.gz >"$out/premises.txt"
prose=(--data "$data/snli" --data "$data/multinli" --set distillation.store="$out/answers.sqlite")
prose+=(--documents "$data/prose/wikipedia.txt.gz" --documents "$out/premises.txt")
for file in "$data"/more/*.gz; do prose+=(--data "$file"); done
keras-nli train hbmp-prose-draft --out "$out/hbmp-prose-draft" "${prose[@]}"
keras-nli train hbmp-prose --out "$out/hbmp-prose" "${prose[@]}" --from "$out/hbmp-prose-draft"

python "$here/premises.py" --hypotheses 9 "$data"/multinli/*_train.jsonl.gz \
  "$data"/more/{multinli,multinli_partial,lingnli,rte,wanli}_train.jsonl.gz >"$out/sentences.txt"
python "$here/premises.py" "$data"/snli/*_train.jsonl.gz | sed -n 1,40000p >"$out/captions.txt"
documents=("$data/prose/wikipedia.txt.gz" "$out/sentences.txt" "$out/captions.txt")
facts=(--set distillation.store="$out/answers.sqlite")
draft=(--documents "$data/prose/wikisplit.jsonl.gz")
for file in "$data"/{snli,multinli}/*_train.jsonl.gz \
  "$data"/more/{multinli,lingnli,new_protocols,semi_automatic_nli,rte,wanli}_train.jsonl.gz; do
  draft+=(--data "$file")
done
for file in "${documents[@]}"; do draft+=(--documents "$file"); done
keras-nli train reslstm-prose --out "$out/reslstm-prose-draft" "${facts[@]}" "${draft[@]}"

{ # Short sentences, and only a third of the two largest kinds.
  zcat "$data"/prose/{abc_news,biomedical,contracts,masc,state_of_the_union}.txt.gz
  zcat "$data"/prose/{earnings_calls,service_dialogues}.txt.gz | awk 'NR % 3 == 0'
} | awk 'NF && NF <= 26 { print; print "" }' >"$out/short.txt"
python "$here/rare_rewordings.py" "$data"/prose/{abc_news,wikipedia}.txt.gz >"$out/rewordings.jsonl"
for file in "$data"/facts/{desse_train,desse_test,factcheck_bench_claims}.jsonl.gz \
  "$data"/facts/{propsegment,pyramid_scu,rose_acu}.jsonl.gz "$out"/{rewordings.jsonl,short.txt}; do
  facts+=(--documents "$file")
done
# People's dev pairs are not facts of this kind, so the model may do worse on them than its base.
keras-nli train reslstm-prose --out "$out/reslstm-prose" --from "$out/reslstm-prose-draft" \
  --data "$data/more/rte_train.jsonl.gz" "${facts[@]}" --set data.dev_fraction=0.1 \
  --set training.epochs=1 --set training.batch_size=64 --set training.learning_rate=2.0e-3 \
  --set 'training.source_weights={"*prose": 3}' --set gates.allow_worse=true
python "$here/fit_fluency.py" "${documents[@]}" --sentences 150000 \
  --output "$out/fluency.npz"

echo "To ship one, copy its model.keras to saved_models/presets/NAME.keras, and update its card."
