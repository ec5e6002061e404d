"""Puts a trimmed clause into words: its own, or others that follow from them."""

import random
import re
from collections.abc import Iterable

from keras_nli.english.irregular_verbs import PARTICIPLES, PAST_TENSES
from keras_nli.english.parsing import (
    SUBJECTS,
    Changes,
    Token,
    beside,
    children,
    finished,
    is_broken,
    joined,
)
from keras_nli.english.relations import CONVERSES, KINDS
from keras_nli.english.scope import finite, is_negated, may_say_less
from keras_nli.english.word_lists import (
    NEGATIONS,
    NO_PASSIVE,
    NUMBERS,
    OBJECT_FORMS,
    ONLY,
    THIRD_PERSON,
    UNIVERSALS,
    one_of,
)
from keras_nli.synthesis.prose.clauses import Clause, being, is_plural
from keras_nli.synthesis.prose.numbers import stands_alone
from keras_nli.synthesis.prose.trimming import Parts, Trimmer

NO_AGENT, MOVED = 0.5, 0.8  # Chances, where each can be done.
_AMOUNTS = ("DATE", "TIME", "QUANTITY", "PERCENT")
_WISHES = one_of("need want like seek require look search")


class Wording:
    def __init__(self, trimmer: Trimmer, chance: random.Random) -> None:
        self._trimmer, self._chance = trimmer, chance
        self._regular: dict[str, str] = {}

    def note_verbs(self, sentence: Iterable[Token]) -> None:
        """The text itself tells how "stop" is spelt in the past, and that it has a passive."""
        for word in sentence:
            if word.lower_.endswith("ed") and children(word, "auxpass", "dobj"):
                self._regular[word.lemma_] = word.lower_

    def fact(self, clause: Clause, reword: bool) -> tuple[str, str] | None:
        """Its kind and its text, unless it cannot be reworded or would be broken."""
        opening, subject, predicate = parts = self._trimmer.draw(clause, self._chance)
        if sum(word.text == "," for word in subject) == 1 or not predicate:
            return None
        found = self._reworded(clause, parts) if reword else (clause.kind, _in_order(clause, parts))
        if not found:
            return None
        kind, text = found
        if (
            opening
            and _may_close(opening, clause.verb, predicate)
            and self._chance.random() < MOVED
        ):
            text = f"{text} {joined(opening)}"
        elif opening:
            text = f"{joined(opening)}{',' * (beside(opening[-1]).text == ',')} {text}"
        if clause.source:
            source = self._trimmer.draw(clause.source, self._chance)
            said = [word for word in source.predicate if not word.is_punct]
            text = f"{joined(source.subject)} {joined(said)} that {text}"
        text = finished(text)
        return None if is_broken(text) or re.search("[][();\u2014]", text) else (kind, text)

    def _reworded(self, clause: Clause, parts: Parts) -> tuple[str, str] | None:
        ways = [  # With how readily each is chosen. Few clauses allow the first three.
            ("converse", _converse, 6),
            ("weaker number", _weaker_number, 2),
            ("general word", _general_word, 2),
            ("other voice", self._other_voice, 1),
        ]
        found = {(kind, text): odds for kind, way, odds in ways if (text := way(clause, parts))}
        return self._chance.choices(list(found), list(found.values()))[0] if found else None

    def _other_voice(self, clause: Clause, parts: Parts) -> str | None:
        (_, subject, predicate), verb = parts, clause.verb
        if clause.helpers or (children(verb, "conj") and set(verb.conjuncts) & set(predicate)):
            return None
        if verb.lemma_ in NO_PASSIVE or children(verb, "dative", "xcomp", "ccomp", "oprd"):
            return None
        if any(each in predicate and _leans_on_subject(each) for each in children(verb, "advcl")):
            return None
        agents = [word for word in children(verb, "agent") if word in predicate]
        objects = children(agents[0], "pobj") if agents else children(verb, "dobj")
        if len(objects) != 1 or objects[0].pos_ not in ("NOUN", "PROPN") or verb not in predicate:
            return None
        other = [word for word in predicate if word in objects[0].subtree]
        helpers = predicate[: predicate.index(verb)]
        particles = [word for word in children(verb, "prt") if word.i == verb.i + 1]
        if not other or other[0].i != verb.i + 1 + len(agents) + len(particles):
            return None
        if any(map(_is_bound, [*subject, *other])) or objects[0].ent_type_ in _AMOUNTS:
            return None
        if any(
            word.dep_ in ("prep", "relcl", "acl", "cc") and word.lower_ != "of" for word in other
        ):
            return None  # It would make a heavy subject, and may be said of the verb.
        if objects[0].tag_ == "NN" and not children(objects[0], "det", "poss"):
            return None  # Often half of an idiom, as in "made use of".
        rest = joined([word for word in predicate if word.i > other[-1].i])
        if agents:
            past = PAST_TENSES.get(verb.lemma_) or self._regular.get(verb.lemma_)
            is_simple = [word.lower_ for word in helpers] in (["was"], ["were"])
            if not (past and is_simple) or clause.subject.pos_ == "PRON":
                return None
            return f"{joined(other)} {past} {joined(particles)} {joined(subject)} {rest}"
        chain = _passive_helpers(verb, helpers, objects[0])
        participle = PARTICIPLES.get(verb.lemma_) or self._regular.get(verb.lemma_)
        if not (chain and participle):
            return None
        if "by" in rest.split() or rest.startswith("for "):
            return None  # In "confirmed calls by farmers for aid", both belong to the object.
        may_go = may_say_less(verb, verb) and verb.tag_ not in ("VBZ", "VBP")
        is_idle = clause.subject.pos_ == "PRON" or self._chance.random() < NO_AGENT
        agent = "" if may_go and is_idle else f"by {_as_object(subject)}"
        return f"{joined(other)} {chain} {participle} {joined(particles)} {agent} {rest}"


def _leans_on_subject(clause: Token) -> bool:
    """As "to save money" and "if it rains" may, which then could not follow another subject."""
    refers = any(word.lower_ in THIRD_PERSON for word in clause.subtree)
    return refers or not children(clause, *SUBJECTS)


def _in_order(clause: Clause, parts: Parts, changes: Changes | None = None) -> str:
    return f"{joined(parts.subject, changes)} {clause.helpers} {joined(parts.predicate, changes)}"


def _weakenable(clause: Clause, parts: Parts) -> list[Token]:
    """The nouns of which less may be said."""
    nouns = (word for word in (*parts.subject, *parts.predicate) if word.pos_ == "NOUN")
    parties = (noun for noun in nouns if noun.dep_ in ("nsubj", "nsubjpass", "dobj"))
    return [noun for noun in parties if may_say_less(noun, clause.verb) and not noun.conjuncts]


def _general_word(clause: Clause, parts: Parts) -> str | None:
    """Puts "a vehicle" for "a van"."""
    kept = (*parts.subject, *parts.predicate)
    for noun in _weakenable(clause, parts):
        openers = [word for word in noun.lefts if word in kept]
        is_bare = all(word.lower_ in ("a", "an") or word.like_num for word in openers)
        is_whole = not any(word in kept for word in noun.rights)
        if any(verb.lemma_ in _WISHES for verb in noun.ancestors):
            continue  # Who needs a dentist is not content with a person.
        if noun.lower_ in KINDS and is_bare and is_whole and (openers or is_plural(noun)):
            return _in_order(clause, parts, {noun.i: KINDS[noun.lower_]})
    return None


def _weaker_number(clause: Clause, parts: Parts) -> str | None:
    """Puts "more than 200" for "260". A generator can write only short numbers of its own."""
    for noun in _weakenable(clause, parts):
        for number in children(noun, "nummod"):
            is_plain = stands_alone(number) and number == noun.left_edge and is_plural(noun)
            is_count = re.fullmatch(r"\d{1,3}(?:,\d{3})*", number.text) or number.lower_ in NUMBERS
            if is_plain and is_count:
                rounded = number.text[0].ljust(len(number.text), "0")
                is_below = rounded != number.text and number.text.isdecimal()
                bound = f"more than {rounded}" if is_below else f"at least {number.lower_}"
                return _in_order(clause, parts, {number.i: bound})
    for amount in children(clause.verb, "dobj"):
        sign = amount.left_edge
        is_kept = sign in parts.predicate and "to" not in (word.lower_ for word in amount.subtree)
        if sign.is_currency and is_kept and may_say_less(amount, clause.verb):
            return _in_order(clause, parts, {sign.i: f"at least {sign.text}"})
    return None


def _converse(clause: Clause, parts: Parts) -> str | None:
    """Puts "B sold it to A" for "A bought it from B"."""
    (_, subject, predicate), verb = parts, clause.verb
    if verb.lower_ not in CONVERSES or verb.tag_ != "VBD" or predicate[0] != verb:
        return None
    preposition, other, its_preposition = CONVERSES[verb.lower_]
    links = [word for word in predicate if word.lower_ == preposition and word.pos_ == "ADP"]
    parties = [noun for link in links[:1] for noun in children(link, "pobj")]
    if not (parties and children(verb, "dobj") and may_say_less(verb, verb)):
        return None
    party, goods = parties[0], predicate[1 : predicate.index(links[0])]
    is_someone = party.ent_type_ in ("PERSON", "ORG")
    is_someone |= KINDS.get(party.lemma_) in ("person", "business")
    if not (is_someone and goods) or any(map(_is_bound, (*subject, *predicate))):
        return None
    # What is said of the deal, such as its price, stays at the end.
    own = [word for word in party.subtree if word.i <= party.i]
    rest = [word for word in predicate if word.i > party.i]
    if rest and rest[0].lower_ not in ("for", "in", "on", "last"):
        return None
    partner = f"{its_preposition} {_as_object(subject)}"
    return f"{joined(own)} {other} {joined(goods)} {partner} {joined(rest)}"


def _as_object(subject: list[Token]) -> str:
    return OBJECT_FORMS.get(joined(subject).lower(), joined(subject))


def _passive_helpers(verb: Token, helpers: list[Token], subject: Token) -> str | None:
    """The passive's auxiliaries, as "has not been" is for "has not"."""
    words = [word.lower_.replace("n't", "not") for word in helpers]
    if any(word.dep_ not in ("aux", "neg") for word in helpers) or verb.tag_ == "VBG":
        return None
    negation = " ".join(word for word in words if word in ("not", "never"))
    match [word for word in words if word not in ("not", "never")]:
        case [] | ["do" | "does" | "did"]:
            return f"{being(subject, finite(verb).tag_ == 'VBD')} {negation}"
        case ["has" | "have"]:
            return f"{'have' if is_plural(subject) else 'has'} {negation} been"
        case ["had"]:
            return f"had {negation} been"
        case ["can"] if negation == "not":
            return "cannot be"
        case ["must" | "shall" | "will" | "should" | "may" | "can" | "could" | "would" as modal]:
            return f"{modal} {negation} be"
    return None


def _is_bound(word: Token) -> bool:
    """Its meaning depends on the order: "no", "each", or the "its" of "sold its shares"."""
    is_owner = word.dep_ == "poss" and word.lower_ in THIRD_PERSON
    return is_owner or word.lower_ in (NEGATIONS - {"not"}) | UNIVERSALS | ONLY | {"few", ","}


def _may_close(opening: list[Token], verb: Token, predicate: list[Token]) -> bool:
    """A phrase that moves to the end must not come to belong to another verb."""
    heads = [word for word in opening if word.head == verb and not word.is_punct]
    is_simple = not any(word.pos_ == "VERB" and word != verb for word in predicate)
    is_phrase = len(heads) == 1 and heads[0].dep_ in ("prep", "npadvmod", "advcl")
    is_time = any(word.ent_type_ in ("DATE", "TIME") for word in opening)
    is_clause = opening[0].lower_ in ("if", "because", "when", "after", "unless", "although")
    return is_phrase and (is_time or is_clause) and is_simple and not is_negated(verb)
