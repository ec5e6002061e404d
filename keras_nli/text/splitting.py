"""The rules that split text into words, for TensorFlow's ops and plain Python alike.

Patterns are RE2's. They keep `\\p{...}` inside brackets, where Python can spell it out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Text = TypeVar("Text")  # A string, or a tensor of them.
Replace = Callable[[Text, str, str], Text]  # Takes the text, a pattern and its rewrite.
Normalize = Callable[[Text, str], Text]  # Takes the text and a Unicode form.
FOLDED = "NFKC_Casefold"  # The form that has no letter case and no invisible characters.

# Rules that a model was stored with never change. Version 2 divides the scripts that use no spaces,
# and reads Turkish's dotted capital as i.
NEWEST_RULES = 2
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}" + "\u30fc"

_APOSTROPHES = "[\u2018-\u201b\u02bc\u00b4\u2032`]"
_QUOTES = "[\u201c-\u201f\u00ab\u00bb]"
_INVISIBLE = "[\\p{Cf}\ufe00-\ufe0f]"
_SPACES = r"[\p{Z}\p{Cc}]"
_LETTERS = r"[\p{L}\p{N}\p{M}]+"
_DIGITS = r"[\p{N}]+"
# GloVe's words follow the Penn Treebank: "isn't" is "is" and "n't", and "3.5" stays whole.
_TREEBANK_WORD = rf"(?i)n't\b|'(?:s|re|ve|ll|d|m)\b|{_DIGITS}(?:[.,:]{_DIGITS})+|{_LETTERS}|\S"
_BERT_WORD = rf"{_LETTERS}|\S"


@dataclass(frozen=True)
class Rules:
    version: int = NEWEST_RULES
    wordpiece: bool = False
    lowercase: bool = True
    strip_accents: bool = False

    @property
    def max_word_bytes(self) -> int:
        """A longer word is not split into wordpieces. BERT's own limit is 100 characters."""
        return 100 if self.version == 1 else 400


WORD_RULES = Rules()


def clean(text: Text, replace: Replace[Text], normalize: Normalize[Text]) -> Text:
    """The text in one Unicode form and quote style, with one kind of space."""
    text = replace(text, _INVISIBLE, "")
    text = replace(text, _APOSTROPHES, "'")
    text = replace(text, _QUOTES, '"')
    return replace(normalize(text, "NFKC"), _SPACES, " ")


def prepare(text: Text, replace: Replace[Text], normalize: Normalize[Text], rules: Rules) -> Text:
    """The text, ready for `word_pattern`."""
    text = clean(text, replace, normalize)
    if rules.wordpiece:
        text = replace(text, r"[\p{Han}]", r" \0 ")
        if rules.version > 1:  # A long clause would otherwise be one unknown word.
            text = replace(text, rf"[{UNSPACED}]{{100}}[\p{{M}}]*", r"\0 ")
        return text
    if rules.version > 1:
        text = replace(text, rf"[{UNSPACED}][\p{{M}}]*", r" \0 ")
    return replace(text, r"(?i)n't\b", r" \0")


def word_pattern(rules: Rules) -> str:
    """Matches each word and punctuation mark."""
    return _BERT_WORD if rules.wordpiece else _TREEBANK_WORD


def fold(words: Text, replace: Replace[Text], normalize: Normalize[Text], rules: Rules) -> Text:
    """The words in the letter case of the vocabulary."""
    if not rules.lowercase:
        return words
    words = normalize(words, FOLDED)
    return replace(words, "i\u0307", "i") if rules.version > 1 else words


def spell(words: Text, replace: Replace[Text], normalize: Normalize[Text], rules: Rules) -> Text:
    """The words as the vocabulary spells them."""
    words = fold(words, replace, normalize, rules)
    if rules.wordpiece and rules.version > 1:  # NFKC takes this Thai vowel apart. BERT does not.
        words = replace(words, "\u0e4d\u0e32", "\u0e33")
    return replace(normalize(words, "NFD"), r"[\p{Mn}]", "") if rules.strip_accents else words
