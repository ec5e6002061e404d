"""How the library tells users about a problem with what they gave it."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(ValueError):
    """A fault in the user's files, settings or arguments. The message says how to put it right."""


class InputWarning(UserWarning):
    """Input that was used, but not all of it or not as given."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence for an error message: the nearest known word, or else all of them."""
    choices = list(known)
    nearest = get_close_matches(word, choices, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(choices)}."


def first_line(error: BaseException) -> str:
    """Another library's reason, short enough for a message of ours."""
    return (str(error).strip() or type(error).__name__).splitlines()[0]


def first_fault(error: "ValidationError") -> tuple[str, str]:
    """The first field that pydantic refused, if it names one, and why."""
    fault = error.errors()[0]
    return str(next(iter(fault["loc"]), "")), fault["msg"].removeprefix("Value error, ")
