"""Telling which languages a corpus is in."""

from collections import Counter

import pyarrow as pa
import regex
lazy import py3langid
lazy from babel import Locale

from engine.base.messages import N_, _, current_language
from engine.corpus.words.stop_lists import stop_list

# The languages with a stop list. Any other is tokenised all the same.
LANGUAGE_NAMES = {
    "en": N_("English"),
    "zh": N_("Chinese"),
    "de": N_("German"),
    "fr": N_("French"),
    "es": N_("Spanish"),
    "pt": N_("Portuguese"),
    "it": N_("Italian"),
    "nl": N_("Dutch"),
    "ru": N_("Russian"),
}
_WORD = regex.compile(r"\p{Han}|[[\p{L}\p{M}]--\p{Han}]+", regex.V1)
_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_CLEAR_SHARE = 0.3  # of stop words; running text has more, a kindred language less
_ENOUGH_STOP_WORDS = 30
_FEW_WORDS = 100
_MOST_VOTES = 100
_UNACCENTED = {"id", "ms", "sw", "tl"}
_MINORITY_SHARE = 0.1


def language_name(code: str) -> str:
    if code in LANGUAGE_NAMES:
        return _(LANGUAGE_NAMES[code])
    return str(Locale(current_language()).languages.get(code, code))


def detect_languages(sample: pa.Array) -> tuple[str, ...]:
    """The main language, then any other that a tenth of the texts are in."""
    texts = [text.lower() for text in sample.to_pylist()]
    main = _clear_language(" ".join(texts)) or _likeliest_language(" ".join(texts))
    votes = Counter(_clear_language(text) for text in texts[:: 1 + len(texts) // _MOST_VOTES])
    least = max(_MINORITY_SHARE * votes.total(), 2)
    others = [code for code, n in votes.most_common() if code and n >= least]
    return tuple(dict.fromkeys([main, *others]))


def _clear_language(text: str) -> str | None:
    """The language, if its script or stop list settles it: far quicker than loading the model."""
    words = Counter(_WORD.findall(text))
    n_han = len(_HAN.findall(text))
    if len(_KANA.findall(text)) > n_han / 4:
        return None
    if n_han > words.total() / 2:
        return "zh"
    best, found = _best_stop_list(words)
    return best if found.total() >= _CLEAR_SHARE * words.total() and len(found) >= 3 else None


def _best_stop_list(words: Counter[str]) -> tuple[str, Counter[str]]:
    """The language whose stop words occur most (in a tie, English), and those words."""
    found = {
        code: Counter({word: words[word] for word in words.keys() & stop_list(code)})
        for code in LANGUAGE_NAMES
    }
    return max(found.items(), key=lambda item: item[1].total())


def _likeliest_language(text: str) -> str:
    """Keywords and codes fit no language well, so in plain ASCII the model has little say."""
    words = Counter(_WORD.findall(text))
    best, found = _best_stop_list(words)
    is_plain = "".join(words).isascii()
    if is_plain and (len(found) >= _ENOUGH_STOP_WORDS or len(words) < _FEW_WORDS):
        return best if len(found) >= 3 else "en"
    code = str(py3langid.classify(text)[0])
    return "en" if is_plain and code not in _UNACCENTED else code
