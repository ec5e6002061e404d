"""Which column holds what."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from keras_nli.data.options import ReadOptions
from keras_nli.data.rows import RowError

# Synonyms in ranks. A name from an earlier rank wins; two from the same rank are ambiguous.
PREMISE_NAMES = (
    ("premise", "premises", "sentence1", "sentencea", "texta", "text1", "sent1", "s1"),
    ("text", "context"),
)
HYPOTHESIS_NAMES = (
    ("hypothesis", "hypotheses", "sentence2", "sentenceb", "textb", "text2", "sent2", "s2"),
    ("hypo", "hyp", "textpair"),
)
LABEL_NAMES = (
    ("goldlabel", "gold"),
    ("labeltext", "labelname"),
    ("label", "labels"),
    ("entailmentjudgment", "entailmentlabel", "relation", "class", "target"),
)
SENTENCE_NAMES = (("sentence", "sentences", "text"),)
IGNORED_IN_HEADERS = re.compile(r"(?<=.)\([^()]*\)\s*$|[\W_]")
COLUMNS_SHOWN = 20


@dataclass(frozen=True)
class Role:
    """A column that is looked for: by the name the user `chose` with `flag`, or by synonyms."""

    name: str
    synonyms: tuple[tuple[str, ...], ...]
    flag: str
    chosen: str | None = None

    def candidates(self, headers: Iterable[str]) -> list[str]:
        headers = list(headers)
        if self.chosen in headers:
            return [self.chosen]
        for rank in self.synonyms if self.chosen is None else [(header_key(self.chosen),)]:
            if found := [header for header in headers if header_key(header) in rank]:
                return found
        return []

    def find(self, headers: Sequence[str]) -> str | None:
        found = self.candidates(headers)
        if len(found) > 1:
            raise RowError(
                "ambiguous columns",
                f"'{found[0]}' and '{found[1]}' could both be the {self.name}. "
                f"Choose one with {self.flag}.",
            )
        return found[0] if found else None

    def require(self, headers: Sequence[str]) -> str:
        if (found := self.find(headers)) is not None:
            return found
        wanted = f"{self.name} column" if self.chosen is None else f"column '{self.chosen}'"
        shown = ", ".join(f"'{header:.40}'" for header in headers[:COLUMNS_SHOWN]) or "none"
        raise RowError(
            "a missing column",
            f"no {wanted} among {shown}. Name it with {self.flag}, or use --no-header "
            "if a table starts with data.",
        )


def pair_roles(options: ReadOptions) -> tuple[Role, Role]:
    return (
        Role("premise", PREMISE_NAMES, "--premise-column", options.premise_column),
        Role("hypothesis", HYPOTHESIS_NAMES, "--hypothesis-column", options.hypothesis_column),
    )


def label_role(options: ReadOptions) -> Role:
    return Role("label", LABEL_NAMES, "--label-column", options.label_column)


def sentence_role(column: str | None, options: ReadOptions) -> Role:
    roles = {role.name: role for role in pair_roles(options)}
    return roles.get(column or "") or Role("sentence", SENTENCE_NAMES, "--column", column)


@lru_cache(maxsize=1024)
def header_key(header: str) -> str:
    """A header without its case, spacing, punctuation or closing remark in brackets."""
    return IGNORED_IN_HEADERS.sub("", unicodedata.normalize("NFKC", header)).casefold() or header
