"""Which words of a premise can stand for a word of a hypothesis, and why."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from keras_nli.evaluation.ebr.wordnet import DERIVATION, HYPERNYM, Synset, WordNet
from keras_nli.evaluation.ebr.words import Word

Relation = Literal["same", "synonym", "hypernym", "derivation"]

# Chosen by cross-validation on RTE-3 dev. The shipped coefficients depend on them.
SENSES = 1
HYPERNYM_DEPTH = 3
ROOT_LETTERS = 4


class _Meaning(NamedTuple):
    lemmas: frozenset[str] = frozenset()
    senses: frozenset[Synset] = frozenset()
    hypernyms: frozenset[Synset] = frozenset()
    derivations: frozenset[Synset] = frozenset()


class Lexicon:
    """Relates words by their stems and spelling, and by WordNet if it is given."""

    def __init__(self, wordnet: WordNet | None = None) -> None:
        self.wordnet = wordnet
        self._meaning = lru_cache(maxsize=65536)(self._look_up)

    def relation(self, source: Word, target: Word) -> Relation | None:
        """The closest way in which `target` follows from `source`."""
        if source.stem == target.stem:
            return "same"
        given, wanted = self._meaning(source), self._meaning(target)
        if not given.lemmas.isdisjoint(wanted.lemmas):
            return "same"
        if not given.senses.isdisjoint(wanted.senses):
            return "synonym"
        if not given.derivations.isdisjoint(wanted.senses) or _same_root(source, target):
            return "derivation"
        if not given.hypernyms.isdisjoint(wanted.senses):
            return "hypernym"
        return None

    def sources(self, premise: Sequence[Word], target: Word) -> dict[int, Relation]:
        """The positions of the premise from which `target` follows."""
        return {
            position: relation
            for position, source in enumerate(premise)
            if (relation := self.relation(source, target))
        }

    def _look_up(self, word: Word) -> _Meaning:
        wordnet = self.wordnet
        # WordNet knows "in" as an inch and "a" as a vitamin.
        if wordnet is None or word.word_class in ("function", "negation"):
            return _Meaning()

        def follow(synsets: frozenset[Synset], symbols: frozenset[str]) -> frozenset[Synset]:
            return frozenset(link for start in synsets for link in wordnet.linked(start, symbols))

        lemmas = wordnet.lemmas(word.text)
        senses = frozenset(sense for lemma in lemmas for sense in wordnet.senses(lemma)[:SENSES])
        hypernyms, level = frozenset[Synset](), senses
        for _ in range(HYPERNYM_DEPTH):
            level = follow(level, HYPERNYM)
            hypernyms |= level
        forms = frozenset(lemma.text for lemma in lemmas)
        return _Meaning(forms, senses, hypernyms, follow(senses, DERIVATION))


def _same_root(source: Word, target: Word) -> bool:
    """As "Uganda" and "Ugandan", whose stems differ, but not "with" and "without"."""
    return source.text[:ROOT_LETTERS] == target.text[:ROOT_LETTERS] and all(
        word.word_class in ("name", "content") for word in (source, target)
    )
