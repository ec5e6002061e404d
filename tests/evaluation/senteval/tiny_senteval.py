"""A data folder in SentEval's layout, with made-up sentences that carry their own answers."""

import zlib

import numpy as np

STS13 = {"FNWN": 6, "headlines": 14, "OnWN": 10}
FILLER = ("so", "it", "goes", "on", '"', "and", "off")


def encode(sentences):
    """Three layers of noise, each 6 wide. The middle one also holds the `markN` word."""
    vectors = np.zeros((len(sentences), 18))
    for vector, sentence in zip(vectors, sentences, strict=True):
        vector += np.random.default_rng(zlib.crc32(sentence.encode())).normal(0, 1, 18)
        for word in sentence.split():
            if word.startswith("mark"):
                vector[6 + int(word[4:])] += 100
    return vectors


def write(folder, name, lines, encoding="utf-8", end="\n"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes("".join(line + end for line in lines).encode(encoding))
    return path


def write_tiny_senteval(folder):
    random = np.random.default_rng(0)
    downstream = folder / "downstream"

    def text(mark):
        return " ".join([f"mark{mark}", *random.choice(FILLER, random.integers(2, 7))])

    def labels(classes, count=36):
        return [index % classes for index in range(count)]

    for name, label in (("custrev.pos", 1), ("custrev.neg", 0)):
        write(downstream, f"CR/{name}", [text(label) for _ in range(20)])
    for split in ("train", "dev", "test"):
        write(downstream, f"SST/binary/sentiment-{split}", [f"{text(y)} \t{y}" for y in labels(2)])
        write(downstream, f"SST/fine/sentiment-{split}", [f"{y} {text(y)}" for y in labels(5)])
        rows = [f"genre\tfile\t2012\t1\t{5 - 4.5 * y}\t{text(0)}\t{text(y)}" for y in labels(2)]
        write(downstream, f"STS/STSBenchmark/sts-{split}.csv", [rows[0] + "\tsource", *rows[1:]])
    for name in ("train_5500.label", "TREC_10.label"):
        kinds = ("ABBR", "DESC", "ENTY", "HUM", "LOC", "NUM")
        write(downstream, f"TREC/{name}", [f"{kinds[y]}:fine {text(y)}" for y in labels(6, 72)])
    for split in ("train", "test"):
        rows = [f"{y}\t7\t8\t{text(1)}\t{text(y)}" for y in labels(2)]
        write(downstream, f"MRPC/msr_paraphrase_{split}.txt", ["\ufeffQuality\ta\tb\tc\td", *rows])
    for name in ("train", "trial", "test_annotated"):
        kinds = ("CONTRADICTION", "NEUTRAL", "ENTAILMENT")
        rows = [f"9\t{text(2)}\t{text(y)}\t{1.5 + 1.5 * y}\t{kinds[y]}" for y in labels(3)]
        write(downstream, f"SICK/SICK_{name}.txt", ["pair_ID\ta\tb\tc\td", *rows], end="\r\n")
    for subset, count in STS13.items():
        pairs = [f"{text(0)}\t{text(y)}" for y in labels(2, count)]
        scores = [f"{4 - 3 * y + random.uniform(-1, 1):.2f}" for y in labels(2, count)]
        write(downstream, f"STS/STS13-en-test/STS.input.{subset}.txt", [*pairs, "not\tscored"])
        write(downstream, f"STS/STS13-en-test/STS.gs.{subset}.txt", [*scores, ""])
    for name in ("tree_depth", "word_content"):
        rows = [f"{p}\t{9 + y}\tmore\t{text(y)}" for p in ("tr", "va", "te") for y in labels(2)]
        write(folder, f"probing/{name}.txt", rows)
    return folder
