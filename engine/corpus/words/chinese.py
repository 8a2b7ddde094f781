"""Where Chinese words begin, in either script, with each negation left on its word."""

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import rjieba
lazy from opencc import OpenCC

from engine.base.arrays import Flags, Ints
from engine.corpus.values.cells import matches
from engine.corpus.words.buffer import Buffer, Bytes, strings

HAN = r"\p{Han}"
_COMMON_HAN = range(0x4E00, 0xA000)  # all three bytes wide, so simplifying moves nothing
_CUT = "\x02"
_SPACED_WORDS = r"\p{Han} +\p{Han}|^\P{Han}*\p{Han}{1,4}\P{Han}*$"

LONG_NEGATION = "没有|不够|不能|不会|不得|不可以|不可|无法|不是"
NEGATION = f"{LONG_NEGATION}|不|没|未"
DEGREE = "很|太|怎么|那么|特别|十分|非常"
_NEGATED = re.compile(
    "(?:" + "|".join([rf"不{_CUT}?(?:是{_CUT}?)?(?:{DEGREE})", NEGATION]) + rf"){_CUT}(?=[一-鿿])"
)
# The segmenter often glues one of these to the negation after it, as in 都不.
_BEFORE_NEGATION = "都也还就我你他很并太又却而但更再从绝才真"


@cache
def _simplified_codes() -> Ints:
    codes = np.arange(_COMMON_HAN.stop + 1, dtype="<u4")
    converted = OpenCC("t2s").convert("\n".join(map(chr, _COMMON_HAN))).split("\n")
    simple = np.array(converted).view("<u4")
    is_common = (simple >= _COMMON_HAN.start) & (simple < _COMMON_HAN.stop)
    codes[_COMMON_HAN.start : -1][is_common] = simple[is_common]
    return codes


def simplified(text: str) -> str:
    """Character by character, so that positions hold."""
    if text.isascii():
        return text
    codes = np.frombuffer(text.encode("utf-32-le"), "<u4")
    simple = _simplified_codes().take(codes, mode="clip")
    return np.where(codes < _COMMON_HAN.stop, simple, codes).tobytes().decode("utf-32-le")


def variants(character: str) -> set[str]:
    """A character in both scripts."""
    if ord(character) not in _COMMON_HAN:
        return {character}
    codes = _simplified_codes()
    return set(map(chr, np.flatnonzero(codes == codes[ord(character)])))


def is_segmented(texts: pa.Array) -> bool:
    """Whether someone has already put spaces between the words."""
    runs, spaced, characters = (
        pc.sum(pc.count_substring_regex(texts, pattern), min_count=0).as_py()
        for pattern in (rf"{HAN}+", rf"{HAN} ", HAN)
    )
    return bool(spaced > 0.6 * runs and characters < 3 * runs)


def word_breaks(buffer: Buffer, data: Bytes, *, segmented: bool) -> Flags:
    """For each byte of `data`, whether the segmenter begins a word there."""
    breaks = np.zeros(len(data), bool)
    if data.max(initial=0) < 0xE3:  # no byte that a Chinese character starts with
        return breaks
    needs_cut = matches(buffer.texts, HAN)
    if segmented:
        needs_cut &= ~matches(buffer.texts, _SPACED_WORDS)
    if not needs_cut.any():
        return breaks
    starts, ends = buffer.starts[:-1][needs_cut], buffer.starts[1:][needs_cut]
    texts = "".join(strings(data, starts, ends).to_pylist())
    cuts = np.flatnonzero(np.frombuffer(_cut(texts).encode(), np.uint8) == ord(_CUT))
    cuts -= np.arange(len(cuts))
    lengths = np.cumsum(ends - starts)
    breaks[cuts + (ends - lengths)[np.searchsorted(lengths, cuts, "right")]] = True
    return breaks


def _cut(text: str) -> str:
    """The text in simplified script, with `_CUT` before each word."""
    words = _CUT + _CUT.join(rjieba.cut(simplified(text).replace(_CUT, " ")))
    return _NEGATED.sub(_tied, words)


def _tied(negation: re.Match[str]) -> str:
    """A negation without the cut after it, unless it is only the end of another word."""
    before = negation.string[max(negation.start() - 2, 0) : negation.start()]
    if before[-1] == _CUT or (before[0] == _CUT and before[1] in _BEFORE_NEGATION):
        return _CUT + negation[0].replace(_CUT, "")
    return negation[0]
