"""Prints the distinct premises of some files of pairs, each as a paragraph of its own.

python benchmarks/premises.py PAIRS... > premises.txt
"""

import click

from keras_nli import read_pairs


@click.command()
@click.argument("files", nargs=-1, required=True)
@click.option(
    "--hypotheses", type=int, metavar="WORDS", help="Add those of this many words or more."
)
def main(files: tuple[str, ...], hypotheses: int | None) -> None:
    pairs = [pair for file in files for pair in read_pairs(file)]
    texts = [pair.premise for pair in pairs]
    if hypotheses:
        texts += [pair.hypothesis for pair in pairs if len(pair.hypothesis.split()) >= hypotheses]
    print(*dict.fromkeys(texts), sep="\n\n")


if __name__ == "__main__":
    main()
