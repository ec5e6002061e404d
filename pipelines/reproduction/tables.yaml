# The tables of Talman, Yli-Jyrä and Tiedemann (2019), here "HBMP", and of Guo, Zhang, Zhao and Liu
# (2017), here "ResLSTM". A published figure is as the paper prints it, and "" where it has none.

# What a user's data folder may hold. `pairs` are the labelled pairs of the whole corpus.
corpora:
  snli:
    tfds: snli
    url: https://nlp.stanford.edu/projects/snli/
    pairs: {train: 549367, test: 9824}
  multinli:
    tfds: multi_nli
    url: https://cims.nyu.edu/~sbowman/multinli/
    pairs: {train: 392702, dev_matched: 9815, dev_mismatched: 9832}
  scitail:
    tfds: sci_tail
    url: https://allenai.org/data/scitail
    pairs: {train: 23596, test: 2126}
  breaking_nli:
    url: https://github.com/BIU-NLP/Breaking_NLI
    pairs: {data: 8193}
  senteval:
    url: https://github.com/facebookresearch/SentEval
  multinli_1.0_annotations:
    url: https://www.nyu.edu/projects/bowman/multinli/multinli_1.0_annotations.zip

# What --size small changes: for a kind of model, and then for a recipe.
small:
  classifier:
    model.units: 128
    model.hidden_units: 128
    training.epochs: 3
    training.batch_size: 128
    training.learning_rate: 0.002
  infersent: {model.units: 384}  # A sentence vector as wide as HBMP's.
  hbmp-1200: {model.units: 256}
  generator:
    model.units: 128
    training.epochs: 5

# `cpu_hours` are for one seed on the whole corpora. They scale what an epoch of 110,464 pairs takes
# HBMP (35 minutes at 600 units, 2.4 at 128) by the weights, the tokens and the epochs, of which the
# paper's size is taken to need seven.
tables:
  architectures:
    paper: HBMP, Table 1
    train: [snli]
    models: [hbmp, bilstm-ens, bilstm-ens-train, bilstm-ens-tied, bilstm-stack]
    scored: snli
    splits: [test]
    cpu_hours: {paper: 150, small: 3.5}
    question: Does chaining the initial states help?
    tested: [accuracy]
    note: >-
      The paper's intervals, of about two points either way, are for samples of 1,000 pairs. Ours are
      for the whole test set.
    published:
      accuracy: [86.6, 86.3, 86.3, 86.1, 86.3]

  generation:
    paper: ResLSTM, Table 1
    train: [snli]
    models: [reslstm, kolesnyk, bilstm-seq2seq]
    scored: snli
    splits: [test]
    cpu_hours: {paper: 30, small: 2}
    question: Do the residual connections help?
    tested: [major]
    note: >-
      The judges are new implementations of the paper's methods, so their scores are not comparable
      digit for digit with its own. They accept a copy of the premise, so the shares of copies and of
      distinct hypotheses stand beside them. The paper's manual column needs people.
    published:
      major: [77.14, 71.61, 74.02]
      biutee: [67.39, 65.41, 66.26]
      edit: [78.24, 73.21, 74.34]
      tie: [75.31, 69.83, 72.13]
      copies: ["", "", ""]
      distinct: ["", "", ""]

  snli:
    paper: HBMP, Tables 2, 5 and 6
    train: [snli]
    models: [hbmp, infersent]
    scored: snli
    splits: [test]
    cpu_hours: {paper: 110, small: 1.5}
    tested: [accuracy]
    note: The paper quotes InferSent's accuracy from Conneau et al. (2017).
    published:
      accuracy: [86.6, 84.5]
      F1 entailment: [88.5, 86.8]
      F1 contradiction: [89.1, 86.2]
      F1 neutral: [81.9, 80.9]
      recall entailment: [90.5, 88.1]
      recall contradiction: [87.7, 85.1]
      recall neutral: [81.5, 79.9]
      precision entailment: [86.5, 85.6]
      precision contradiction: [90.5, 87.4]
      precision neutral: [82.8, 80.2]

  multinli:
    paper: HBMP, Tables 5, 8 and 9
    train: [multinli]
    models: [hbmp, infersent]
    scored: multinli
    splits: [dev_matched, dev_mismatched]
    cpu_hours: {paper: 110, small: 1.5}
    tested: [dev_matched accuracy, dev_mismatched accuracy]
    note: >-
      These dev sets also chose the epoch. The published accuracies are from the paper's section 7,
      as its Table 3 is on test sets whose labels are hidden.
    published:
      dev_matched accuracy: [74.1, ""]
      dev_matched F1 entailment: [77.2, 74.4]
      dev_matched F1 contradiction: [75.3, 71.8]
      dev_matched F1 neutral: [68.2, 67.1]
      dev_matched recall entailment: [80.3, 75.1]
      dev_matched recall contradiction: [72.7, 69.7]
      dev_matched recall neutral: [69.0, 68.5]
      dev_matched precision entailment: [75.6, 73.8]
      dev_matched precision contradiction: [78.7, 74.1]
      dev_matched precision neutral: [68.3, 65.8]
      dev_mismatched accuracy: [73.7, ""]
      dev_mismatched F1 entailment: [77.9, 74.9]
      dev_mismatched F1 contradiction: [75.6, 71.5]
      dev_mismatched F1 neutral: [68.6, 65.4]
      dev_mismatched recall entailment: [82.0, 78.9]
      dev_mismatched recall contradiction: [70.3, 68.7]
      dev_mismatched recall neutral: [68.0, 64.2]
      dev_mismatched precision entailment: [73.0, 71.2]
      dev_mismatched precision contradiction: [81.0, 74.6]
      dev_mismatched precision neutral: [68.4, 66.6]

  scitail:
    paper: HBMP, Tables 4, 5 and 7
    train: [scitail]
    models: [hbmp, infersent]
    scored: scitail
    splits: [test]
    cpu_hours: {paper: 6, small: 0.1}
    tested: [accuracy]
    note: The caption of Table 7 names the dev set, but its counts are those of the test set.
    published:
      accuracy: [86.0, 85.1]
      F1 entailment: [81.0, 81.3]
      F1 neutral: [88.9, 88.1]
      recall entailment: [75.0, 79.9]
      recall neutral: [93.1, 89.1]
      precision entailment: [88.0, 82.8]
      precision neutral: [85.0, 87.1]

  annotations:
    paper: HBMP, Table 10
    train: [multinli]
    models: [hbmp, infersent]
    scored: multinli
    splits: [dev_mismatched]
    annotations: multinli_1.0_annotations/multinli_1.0_mismatched_annotations.txt
    cpu_hours: {paper: 110, small: 1.5}
    note: Each figure is the accuracy on the pairs that have that tag and label, which may be very few.
    published:
      active/passive entailment: [100.0, 100.0]
      active/passive contradiction: [100.0, 100.0]
      anto contradiction: [76.9, 69.2]
      anto neutral: [85.7, 71.4]
      belief entailment: [88.2, 82.4]
      belief contradiction: [66.7, 61.1]
      belief neutral: [73.9, 78.3]
      conditional entailment: [81.8, 81.8]
      conditional contradiction: [37.5, 62.5]
      conditional neutral: [57.1, 71.4]
      coref entailment: [75.0, 75.0]
      coref contradiction: [71.4, 64.3]
      coref neutral: [81.8, 81.8]
      long_sentence entailment: [80.6, 77.4]
      long_sentence contradiction: [58.3, 61.1]
      long_sentence neutral: [73.8, 71.4]
      modal entailment: [80.9, 78.7]
      modal contradiction: [68.6, 68.6]
      modal neutral: [81.8, 70.5]
      negation entailment: [76.0, 64.0]
      negation contradiction: [81.8, 76.4]
      negation neutral: [58.3, 45.8]
      paraphrase entailment: [89.2, 86.5]
      quantifier entailment: [75.0, 72.5]
      quantifier contradiction: [73.1, 73.1]
      quantifier neutral: [75.0, 77.1]
      quantity/time_reasoning entailment: [33.3, 50.0]
      quantity/time_reasoning contradiction: [41.7, 41.7]
      quantity/time_reasoning neutral: [33.3, 33.3]
      tense_difference entailment: [100.0, 75.0]
      tense_difference contradiction: [0.0, 0.0]
      tense_difference neutral: [83.3, 75.0]
      word_overlap entailment: [90.5, 95.2]
      word_overlap contradiction: [41.7, 41.7]
      word_overlap neutral: [50.0, 0.0]
      (all annotated) entailment: [80.6, 83.0]
      (all annotated) contradiction: [66.3, 68.5]
      (all annotated) neutral: [73.8, 72.7]

  breaking-nli:
    paper: HBMP, Table 11
    train: [snli]
    models: [hbmp, infersent]
    scored: breaking_nli
    splits: [data]
    cpu_hours: {paper: 110, small: 1.5}
    tested: [accuracy]
    published:
      accuracy: [65.1, 65.6]
      antonyms: [54.7, 51.6]
      antonyms_wordnet: [69.1, 63.7]
      cardinals: [58.8, 49.4]
      colors: [90.4, 90.6]
      countries: [81.2, 77.2]
      drinks: [81.3, 85.1]
      instruments: [96.9, 98.5]
      materials: [82.6, 81.6]
      nationalities: [49.8, 47.3]
      ordinals: [4.5, 7.4]
      planets: [45.0, 75.0]
      rooms: [72.1, 76.3]
      synonyms: [84.5, 99.6]
      vegetables: [40.4, 39.5]

  senteval:
    paper: HBMP, Table 12
    train: [snli, multinli]
    models: [hbmp, hbmp-1200, infersent]
    scored: senteval
    tasks: paper
    cpu_hours: {paper: 400, small: 7}
    note: The paper quotes InferSent's figures from Conneau et al. (2017).
    published:
      MR accuracy: [81.5, 81.7, 81.1]
      CR accuracy: [86.4, 87.0, 86.3]
      SUBJ accuracy: [92.7, 93.7, 92.4]
      MPQA accuracy: [89.8, 90.3, 90.2]
      SST-2 accuracy: [83.6, 84.0, 84.6]
      TREC accuracy: [86.4, 88.8, 88.2]
      MRPC accuracy: [74.6, 76.7, 76.2]
      MRPC F1: [82.0, 83.4, 83.1]
      SICK-R Pearson: [0.876, 0.876, 0.884]
      SICK-E accuracy: [85.3, 84.7, 86.3]
      STS14 Pearson: [.70, .71, .70]
      STS14 Spearman: [.66, .68, .67]

  probing:
    paper: HBMP, Table 13
    train: [snli, multinli]
    models: [hbmp, hbmp-1200, infersent]
    scored: senteval
    tasks: probing
    cpu_hours: {paper: 400, small: 7}
    note: The paper quotes InferSent's figures from Conneau et al. (2018).
    published:
      sentence_length accuracy: [75.9, 75.0, 71.7]
      word_content accuracy: [84.1, 85.3, 87.3]
      tree_depth accuracy: [42.9, 43.8, 41.6]
      top_constituents accuracy: [76.6, 77.2, 70.5]
      bigram_shift accuracy: [64.3, 65.6, 65.1]
      past_present accuracy: [86.2, 88.0, 86.7]
      subj_number accuracy: [83.7, 87.0, 80.7]
      obj_number accuracy: [79.3, 81.8, 80.3]
      odd_man_out accuracy: [58.9, 59.0, 62.1]
      coordination_inversion accuracy: [68.5, 70.8, 66.8]
