"""The XML of the RTE challenges: `<pair entailment="YES"><t>...</t><h>...</h></pair>`."""

from collections.abc import Iterable, Iterator
from xml.parsers import expat

from more_itertools import mark_ends, spy

from keras_nli.data.labels import NOT_ENTAILMENT
from keras_nli.data.limits import MAX_ROW_CHARACTERS, row_too_long
from keras_nli.data.rows import Row
from keras_nli.errors import InputError

SENTENCE_TAGS = {"t": "premise", "h": "hypothesis"}
TWO_WAY = {"YES": "entailment", "TRUE": "entailment", "NO": NOT_ENTAILMENT, "FALSE": NOT_ENTAILMENT}
THREE_WAY = {"YES": "entailment", "UNKNOWN": "neutral", "NO": "contradiction"}
SAMPLE_PAIRS = 1000


def rte_rows(chunks: Iterable[bytes], name: str) -> Iterator[Row]:
    sample, rows = spy(_PairParser(name).parse(chunks), SAMPLE_PAIRS)
    if not sample:
        raise InputError(f"{name} is XML or HTML, but has none of RTE's <pair> elements.")
    # NO means contradiction where UNKNOWN is also a choice.
    three_way = any(row.columns["label"].upper() == "UNKNOWN" for row in sample)
    names = THREE_WAY if three_way else TWO_WAY
    for line, columns, _ in rows:
        yield Row(line, {**columns, "label": names.get(columns["label"].upper(), columns["label"])})


class _PairParser:
    """Uses expat directly, since ElementTree keeps no line numbers."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._finished: list[Row] = []
        self._line = 1
        self._columns: dict[str, str] = {}
        self._sentence: str | None = None
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text
        self._parser.EntityDeclHandler = self._refuse_entity
        self._parser.SkippedEntityHandler = self._refuse_entity

    def parse(self, chunks: Iterable[bytes]) -> Iterator[Row]:
        pending_bytes = 0
        for _, is_last, chunk in mark_ends(chunks):
            try:
                self._parser.Parse(chunk, is_last)
            except InputError:
                raise
            except (expat.ExpatError, LookupError, ValueError) as error:
                raise InputError(f"{self._name} is broken XML ({error}).") from None
            pending_bytes = 0 if self._finished else pending_bytes + len(chunk)
            if pending_bytes > MAX_ROW_CHARACTERS:
                raise row_too_long(self._name, self._line)
            yield from self._finished
            self._finished.clear()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "pair":
            label = attributes.pop("entailment", "") or attributes.pop("value", "")
            self._columns = {"label": label, **attributes}
            self._line = self._parser.CurrentLineNumber
        elif tag in SENTENCE_TAGS:
            self._sentence = SENTENCE_TAGS[tag]
            self._text(" ")  # Keeps the parts of a text in several elements apart.

    def _text(self, text: str) -> None:
        if self._sentence:
            self._columns[self._sentence] = self._columns.get(self._sentence, "") + text

    def _end(self, tag: str) -> None:
        if tag in SENTENCE_TAGS:
            self._sentence = None
        elif tag == "pair":
            columns = {column: text.strip() for column, text in self._columns.items()}
            self._finished.append(Row(self._line, columns))

    def _refuse_entity(self, entity: str, *_: object) -> None:
        """Entities can expand without bound or name other files."""
        raise InputError(
            f"{self._name}, line {self._parser.CurrentLineNumber}: "
            f"the XML entity '{entity}' is not supported. Write its text in place."
        )
