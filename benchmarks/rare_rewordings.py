"""Prints sentences with their facts, for the rewordings that real text too seldom allows.

python benchmarks/rare_rewordings.py news.txt --parser en_core_web_sm > rewordings.jsonl

In 79,000 real sentences the rules find no converse, and hardly a general word. So the parties,
verbs, objects and dates of real sentences are shuffled into frames that allow one. The results are
grammatical and often absurd, which does no harm to a model that copies its content.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

import click

from keras_nli.data.documents import read_prose
from keras_nli.english.parsing import Span, children, finished, load_parser, parsed_statements
from keras_nli.english.relations import CONVERSES, KINDS, plural
from keras_nli.english.word_lists import NO_PASSIVE, NUMBERS
from keras_nli.synthesis.prose.facts import fact_pairs

PARSED, MADE = 5_000, 3_000  # Sentences.
RARE = {"converse", "general word", "weaker number"}
NOUNS = [noun for noun in KINDS if plural(noun) in KINDS]
PEOPLE = [noun for noun in NOUNS if KINDS[noun] in ("person", "business")]


def harvest(sentences: Iterable[Span]) -> dict[str, list[str]]:
    """Phrases by the part that they can play."""
    found = defaultdict(set)
    for sentence in sentences:
        verb = sentence.root
        if verb.tag_ == "VBD" and children(verb, "dobj") and verb.lemma_ not in NO_PASSIVE:
            found["verb"].add(verb.lower_)
        for phrase in sentence.noun_chunks:
            noun, opener, link = phrase.root, phrase[0].lower_, phrase.root.head
            if len(phrase) > 4 or not all(word.text.isalnum() for word in phrase):
                continue
            if noun.dep_ == "nsubj" and noun.ent_type_ in ("PERSON", "ORG"):
                found["party"].add(phrase.text.replace("The ", "the "))
            elif noun.dep_ == "dobj" and noun.pos_ == "NOUN" and opener in ("a", "an", "the"):
                found["thing"].add(phrase.text)
            elif noun.dep_ == "dobj" and noun.tag_ == "NNS" and phrase[0].pos_ == "NOUN":
                found["things"].add(phrase.text)
            elif link.lower_ in ("in", "on") and noun.ent_type_ in ("DATE", "GPE"):
                found[noun.ent_type_].add(f"{link.lower_} {phrase.text}")
    return {part: sorted(phrases) for part, phrases in found.items()}


def shuffled_sentence(parts: dict[str, list[str]], chance: random.Random) -> str:
    def one(*options: str) -> str:
        return chance.choice(options)

    def real(part: str) -> str:
        return chance.choice(parts[part])

    def some(nouns: list[str]) -> str:
        noun = chance.choice(nouns)
        return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"

    def party() -> str:
        return one(real("party"), some(PEOPLE), f"the {chance.choice(PEOPLE)}")

    def thing() -> str:
        count = one(
            chance.choice([*NUMBERS][3:]), *(str(chance.randrange(11, n)) for n in (99, 999))
        )
        counted = f"{count} {one(real('things'), plural(chance.choice(NOUNS)))}"
        return one(real("thing"), some(NOUNS), counted)

    subject = one(party(), party(), party(), one("I", "we", "he", "she", "they"))
    date = one("", real("DATE"))
    if chance.random() < 0.3:
        verb, (link, *_) = chance.choice([*CONVERSES.items()])
        price = one("", "", f"for ${chance.randrange(2, 999)}{one('', ' million')}")
        words = subject, verb, thing(), link, party(), price, date
    else:
        more = one(
            "", "", f"and {real('verb')} {thing()}", f"after {party()} {real('verb')} {thing()}"
        )
        words = subject, real("verb"), thing(), one("", real("GPE")), date, more, ""
    return finished(" ".join(filter(None, words)))


@click.command()
@click.argument("documents", nargs=-1, required=True)
@click.option("--parser", "name", default="en_core_web_sm")
def main(documents: tuple[str, ...], name: str) -> None:
    parser, chance = load_parser(name), random.Random(0)
    real = parsed_statements(list(read_prose(documents)), parser, chance)
    parts = harvest(sentence for sentence, _ in islice(real, PARSED))
    facts: dict[str, dict[str, str]] = defaultdict(dict)
    for kind, pair in fact_pairs(
        [shuffled_sentence(parts, chance) for _ in range(MADE)], parser, 0
    ):
        if not pair.label:
            facts[pair.premise][pair.hypothesis] = kind
    for source, found in facts.items():
        if RARE.intersection(found.values()):
            click.echo(json.dumps({"source": source, "facts": list(found)}))


if __name__ == "__main__":
    main()
