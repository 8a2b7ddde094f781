"""Dictionary forms, so that "cars" counts as "car"."""

from collections.abc import Iterable
from functools import cache

lazy from simplemma import lemmatize
lazy from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

# Words that do not mean what their dictionary form means.
_OWN_LEMMA = {
    "en": "data media news aids windows arms customs goods means series species physics economics "
    "politics statistics mathematics ethics united building meeting learning training"
}


@cache
def has_lemmas(language: str) -> bool:
    return language in SUPPORTED_LANGUAGES


def lemmatised(words: Iterable[str], language: str) -> list[str]:
    if not has_lemmas(language):
        return list(words)
    kept = set(_OWN_LEMMA.get(language, "").split())
    return [
        lemmatize(word, language).lower() if word.isalpha() and word not in kept else word
        for word in words
    ]
