"""Words that follow from others. The rules teach them, and the checks let a generator say them.

The lists are closed, and of nouns that have one common sense. A dictionary's hypernyms would make
a person of every "printer".
"""

_KINDS = {
    "person": "teacher doctor nurse lawyer farmer student engineer scientist journalist soldier"
    " officer pilot tourist customer passenger worker employee teenager researcher volunteer"
    " firefighter musician artist writer developer patient visitor resident voter investor child"
    " woman man boy girl surgeon chef politician fisherman accountant actor analyst architect"
    " athlete author banker biologist collector dealer dentist detective diver electrician"
    " historian inspector mechanic neighbour neighbor nun painter photographer plumber poet priest"
    " professor pupil reporter sailor senator shopper singer technician traveller waiter",
    "animal": "dog cat horse cow pig goat lamb rabbit rat monkey elephant lion tiger wolf fox whale"
    " dolphin shark turtle snake frog bird kangaroo koala",
    "vehicle": "car truck lorry van bus taxi tractor motorcycle ambulance jeep bicycle tram"
    " scooter minibus",
    "building": "cottage warehouse cathedral castle palace barn skyscraper mosque temple",
    "document": "passport certificate contract invoice receipt memo licence license report",
    "weapon": "gun rifle pistol sword missile bomb grenade",
    "instrument": "guitar piano violin cello flute trumpet saxophone",
    "device": "phone smartphone laptop computer camera router sensor modem",
    "place": "city town village park island beach farm",
    "business": "restaurant shop bakery brewery supermarket retailer airline pharmacy hotel"
    " carmaker manufacturer insurer cafe",
    "disaster": "earthquake hurricane cyclone tsunami wildfire",
}
_PLURALS = {"person": "people", "child": "children", "wolf": "wolves"}
# One who did the first, with its preposition, has a partner who did the second.
_CONVERSES = (
    "bought from, sold to; purchased from, sold to; acquired from, sold to; sold to, bought from;"
    " borrowed from, lent to; lent to, borrowed from;"
    " received from, gave to; gave to, received from"
)


def plural(noun: str) -> str:
    if noun.endswith("man"):
        return f"{noun[:-2]}en"
    if noun.endswith("y") and noun[-2] not in "aeiou":
        return f"{noun[:-1]}ies"
    return _PLURALS.get(noun, noun + ("es" if noun.endswith(("s", "x")) else "s"))


KINDS = {noun: kind for kind, nouns in _KINDS.items() for noun in nouns.split()}
KINDS |= {plural(noun): plural(kind) for noun, kind in KINDS.items()}
CONVERSES = {  # By a past tense: its preposition, the other verb, and that one's preposition.
    verb: tuple(rest) for verb, *rest in map(str.split, _CONVERSES.replace(",", "").split(";"))
}
