"""What search must know of writing systems: equal spellings, attached words, missing spaces."""

import re

# The inside of a character class: Thai and Lao, Myanmar, Khmer, kana, Han and Hangul, which are
# written without spaces or with particles attached.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u103f\u1780-\u17d3\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
)
# In Khmer and Myanmar one written letter is a consonant with others stacked below, and its signs.
STACK = ".(?:[\u1039\u17d2].|[\u102b-\u103e\u17b4-\u17d3])*"
# Hebrew points and Arabic vowel marks, which few people type; the tatweel and the soft hyphen.
_OPTIONAL = (
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7"
    "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u00ad"
)
# Khmer and Thai keyboards can put a zero-width space between words, and not everyone does.
IGNORED = f"[{_OPTIONAL}]|(?<=[{UNSPACED}])\u200b"
# What folds together with the character before it: accents, Hangul vowels and finals, dakuten.
_JOINING = f"{_OPTIONAL}\u0300-\u036f\u1160-\u11ff\u200b\u3099\u309a\uff9e\uff9f"
SAME_LETTER = {
    **dict.fromkeys((0x622, 0x623, 0x625, 0x671), 0x627),  # alef, with or without a hamza
    **dict.fromkeys((0x649, 0x6CC), 0x64A),  # yeh, with or without dots
    0x629: 0x647,  # teh marbuta, often typed as heh
    0x6A9: 0x643,  # the kaf of Persian keyboards
    **{zero + n: ord("0") + n for zero in (0x660, 0x6F0) for n in range(10)},
}
# Conjunctions, prepositions and the article, which are written as part of the next word.
_ARABIC_PREFIX = "[وف]?(?:[بك]?ال|لل|[بكل])?"
_HEBREW_PREFIX = "ו?(?:כ?ש)?[בכלמ]?ה?"
PREFIX = f"(?:{_ARABIC_PREFIX}|{_HEBREW_PREFIX})"
LONGEST_PREFIX = 5
SHORTEST_BARE_WORD = 3


def fold(text: str) -> str:
    """One spelling for those that readers take as the same. Case is left alone."""
    if text.isascii():
        return text
    import unicodedata

    # A sign such as the trade mark turns into letters, which must not join the word before it.
    for sign in set(re.findall(r"[^\w\x00-\x7f]", text)):
        if unicodedata.category(sign) == "So" and unicodedata.decomposition(sign):
            text = text.replace(sign, f" {sign} ")
    text = unicodedata.normalize("NFKC", text)
    # Normalizing splits a Thai and a Lao vowel that keyboards give whole.
    text = text.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")
    return re.sub(IGNORED, "", text).translate(SAME_LETTER)


def fold_with_origins(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The folded text, and for each of its characters the span of `text` that it came from."""
    clusters = re.findall(f"(?s).[{_JOINING}]*", text)
    folded = {cluster: fold(cluster) for cluster in set(clusters)}
    origins: list[tuple[int, int]] = []
    start = 0
    for cluster in clusters:
        origins += [(start, start + len(cluster))] * len(folded[cluster])
        start += len(cluster)
    return "".join(folded[cluster] for cluster in clusters), origins


def has_other_letters(text: str) -> bool:
    """Whether it holds a letter or digit outside ASCII; a dash or a curly quote is neither."""
    return not text.isascii() and bool(re.search(r"[^\W\x00-\x7f]", text))


def without_prefixes(word: str) -> list[str]:
    """Each way to read a folded Arabic or Hebrew word as a prefix and a shorter word."""
    if not "\u05d0" <= word[:1] <= "\u064a":
        return []
    longest = min(LONGEST_PREFIX, len(word) - SHORTEST_BARE_WORD)
    return [word[n:] for n in range(1, longest + 1) if re.fullmatch(PREFIX, word[:n])]


def letters_of(run: str) -> list[str]:
    """The written letters of a run of unspaced text."""
    return re.findall(STACK, run)
