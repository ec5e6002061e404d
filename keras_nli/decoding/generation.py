"""Widens the search until each premise has enough hypotheses that pass the user's tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

from keras_nli.decoding.checks import informative, reworded, sound
from keras_nli.decoding.guidance import Guide
from keras_nli.decoding.hypotheses import Hypothesis, check_classifier, content, entailed, novel
from keras_nli.decoding.writer import Candidates, Writer
from keras_nli.errors import InputError, suggestion
from keras_nli.inference.kinds import Classifier

Decoding = Literal["auto", "greedy", "beam", "sample"]

MAX_HYPOTHESES = MAX_CHAIN = 100
WIDENINGS = (1, 4, 16)
MAX_WIDTH = 1024
GROUNDING_BONUS = 4.0
BREVITY_BONUS = 1.5
# Within these, no score overflows 32 bits.
MAX_LENGTH_PENALTY = 10
MIN_TEMPERATURE, MAX_TEMPERATURE = 1e-12, 1e6


@dataclass(frozen=True)
class Request:
    """The arguments of `EntailmentGenerator.generate`, checked."""

    n: int
    decoding: Decoding
    beam_width: int | None
    length_penalty: float
    temperature: float
    seed: int
    guide: Guide | None
    classifier: Classifier | None
    min_entailment: float
    chain: int
    checker: Classifier | None = None  # The generator's own. `classifier` takes its place.

    def __post_init__(self) -> None:
        if self.decoding not in get_args(Decoding):
            hint = suggestion(self.decoding, get_args(Decoding))
            raise InputError(f"Unknown decoding '{self.decoding}'. {hint}")
        for holds, message in [
            (1 <= self.n <= MAX_HYPOTHESES, f"n must be from 1 to {MAX_HYPOTHESES}."),
            (1 <= self.width <= MAX_WIDTH, f"The beam width must be from 1 to {MAX_WIDTH}."),
            (
                0 <= self.length_penalty <= MAX_LENGTH_PENALTY,
                f"The length penalty must be from 0 to {MAX_LENGTH_PENALTY}.",
            ),
            (
                MIN_TEMPERATURE <= self.temperature <= MAX_TEMPERATURE,
                f"The temperature must be above zero: {MIN_TEMPERATURE:g} to {MAX_TEMPERATURE:g}.",
            ),
            (0 <= self.min_entailment <= 1, "The least entailment is a probability, 0 to 1."),
            (self.chain >= 1, "A chain has at least one link."),
            (self.chain <= MAX_CHAIN, f"A chain has at most {MAX_CHAIN} links."),
            (self.chain == 1 or self.n == 1, "A chain has one hypothesis a link, so n must be 1."),
            (self.decoding != "greedy" or self.n == 1, "Greedy decoding gives one hypothesis."),
            (self.guide is None or self.decoding in ("auto", "beam"), "Guidance needs beams."),
        ]:
            if not holds:
                raise InputError(message)
        if self.classifier is not None:
            check_classifier(self.classifier)

    @property
    def judge(self) -> Classifier | None:
        return self.checker if self.classifier is None else self.classifier

    @property
    def widenings(self) -> Sequence[int]:
        """What only a very wide search finds is too unlikely to pass a checker."""
        return [1] if self.is_greedy else WIDENINGS[:2] if self.checker else WIDENINGS

    @property
    def is_greedy(self) -> bool:
        choosy = self.n > 1 or self.chain > 1 or self.guide or self.judge or self.beam_width
        return self.decoding == "greedy" or (self.decoding == "auto" and not choosy)

    @property
    def width(self) -> int:
        if self.beam_width is not None:
            return self.beam_width
        return max(3 * self.n, 16 if self.guide or self.judge else 5)


def generate(writer: Writer, premises: Sequence[str], request: Request) -> Candidates:
    if request.chain == 1:
        return _choose(writer, [[premise] for premise in premises], request)
    chains: Candidates = [[] for _ in premises]
    growing = list(range(len(premises)))
    for _ in range(request.chain):
        histories = [[premises[i], *(link.text for link in chains[i])] for i in growing]
        found = dict(zip(growing, _choose(writer, histories, request), strict=True))
        growing = [index for index in growing if found[index]]
        for index in growing:
            chains[index] += found[index]
    return chains


def _choose(writer: Writer, histories: list[list[str]], request: Request) -> Candidates:
    """A history ends with the premise, after any earlier links of a chain."""
    chosen: Candidates = [[] for _ in histories]
    wanting = list(range(len(histories)))
    for factor in request.widenings:
        premises = [histories[index][-1] for index in wanting]
        candidates = _search(writer, premises, min(factor * request.width, MAX_WIDTH), request)
        passed = _passing(candidates, [histories[index] for index in wanting], request)
        for index, found in zip(wanting, passed, strict=True):
            chosen[index] = max(chosen[index], found[: request.n], key=len)
        wanting = [i for i in wanting if len(chosen[i]) < request.n and histories[i][-1].strip()]
        if not wanting:
            break
    return chosen


def _passing(candidates: Candidates, histories: list[list[str]], request: Request) -> Candidates:
    """Those that are worth showing, best first."""
    premises, guide = [history[-1] for history in histories], request.guide
    if request.checker:
        candidates = [sound(c, h, bool(guide)) for c, h in zip(candidates, histories, strict=True)]
    if guide and guide.is_answer:  # A short premise may be the only sentence that holds the answer.
        candidates = [
            [each for each in found if guide.is_answer(each.text, premise)]
            for found, premise in zip(candidates, premises, strict=True)
        ]
        said = (history[1:] for history in histories)
        candidates = list(map(_briefest_first, map(novel, candidates, said), premises))
    elif request.checker:
        candidates = list(map(reworded, candidates, histories))
    # Greedy decoding is the paper's, so its one sentence stands even if it is a copy.
    elif not request.is_greedy or request.chain > 1:
        candidates = list(map(novel, candidates, histories))
    if request.judge is not None:
        candidates = entailed(premises, candidates, request.judge, request.min_entailment)
    if request.classifier is not None:
        candidates = [sorted(found, key=lambda h: -(h.entailment or 0)) for found in candidates]
    if guide and guide.asked and not guide.is_answer:
        candidates = list(map(partial(_answers, question=guide.asked), candidates, premises))
    if request.checker:
        return [informative(c, p, bool(guide)) for c, p in zip(candidates, premises, strict=True)]
    return candidates


def _briefest_first(candidates: list[Hypothesis], premise: str) -> list[Hypothesis]:
    """Of answers that are about as likely, the one that repeats the least of the premise."""
    whole = content(premise)

    def merit(candidate: Hypothesis) -> float:
        share = len(content(candidate.text) & whole) / max(len(whole), 1)
        return candidate.score - BREVITY_BONUS * share

    return sorted(candidates, key=merit, reverse=True)


def _search(writer: Writer, premises: list[str], width: int, request: Request) -> Candidates:
    penalty = request.length_penalty
    if request.decoding == "sample":
        return writer.samples(premises, width, request.temperature, penalty, request.seed)
    return writer.beams(premises, 1 if request.is_greedy else width, penalty, request.guide)


def _answers(candidates: list[Hypothesis], premise: str, question: str) -> list[Hypothesis]:
    """Those that add to the question, ranked with a bonus for adding the premise's own words."""
    asked, given = content(question), content(premise)

    def merit(candidate: Hypothesis) -> float:
        answer = content(candidate.text) - asked
        return candidate.score + GROUNDING_BONUS * len(answer & given) / len(answer)

    answers = [candidate for candidate in candidates if content(candidate.text) - asked]
    return sorted(answers, key=merit, reverse=True)
