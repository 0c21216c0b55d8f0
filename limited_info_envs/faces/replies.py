"""Which option a reply in words names."""

import re
from collections.abc import Iterator, Sequence

_TOKEN = re.compile(r"(?<![\w.])[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?!\w)|\w+(?:'\w+)?|[^\w\s]")
_DECORATION = str.maketrans("\u2019\u2212", "'-", '*`"\u201c\u201d\u2018\u201e\xab\xbb')
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<!:)\n\s*\n")
_REASON = re.compile(r",\s|\s[-\N{EN DASH}\N{EM DASH}(]|\n|\s(?:because|since|as|to|so|which)\s", re.IGNORECASE)
_FILLER = re.compile(
    r"i|i'll|i'd|i'm|am|will|would|shall|like|let|let's|me|us|going|to|go|with|for|choose|choosing|chose|pick|picking"
    r"|select|selecting|play|playing|take|try|stick|stay|keep|switch|think|believe|decide|have|decided|my|the|final"
    r"|best|next|answer|choice|decision|response|reply|action|move|option|number|is|be|it|it's|on|in|this|time|round"
    r"|again|now|then|so|therefore|ok|okay|sure|alright|please|boxed|text|[-:.!,_'/\\$#()\[\]{}<>]"
)
_MOST_CLAUSES = 10

Words = tuple[str | float, ...]


def words_of(text: str) -> Words:
    """Without letter case, quotes and the spelling of a number."""
    return tuple(map(_key, _tokens(text)))


class Options:
    def __init__(self, labels: Sequence[str]) -> None:
        self._labels = labels
        self._numbers = {words_of(label): number for number, label in enumerate(labels)}
        self._longest = max(map(len, self._numbers))

    def named_in(self, reply: str) -> int | None:
        """The option of a sentence that does nothing but choose, as "I'll take B" does, unless another is mentioned.

        A mere mention is not enough, since it could be "Not B" or the number of the round.
        """
        if (exact := self._numbers.get(words_of(reply))) is not None:
            return exact
        chosen = set[int]()
        for sentence in _SENTENCE_END.split(reply):
            ends = [reason.start() for reason in _REASON.finditer(sentence)][:_MOST_CLAUSES]
            for end in (*ends, len(sentence)):
                chosen.update(self._choices(words_of(sentence[:end]))[-1:])
        return chosen.pop() if len(chosen) == 1 and chosen.issuperset(self._mentions(reply)) else None

    def _choices(self, words: Words) -> list[int]:
        """The options that have only fillers around them."""
        words = tuple(word for place, word in enumerate(words) if not _counts_rounds(words, place))
        telling = [place for place, word in enumerate(words) if not _FILLER.fullmatch(str(word))]
        return [
            number
            for start, end, number in self._places(words)
            if all(start <= place < end for place in (*telling[:1], *telling[-1:]))
            and not (words[start - 1 : start] == ("-",) and words_of(f"-{self._labels[number]}") in self._numbers)
            # An option that is spelt like a filler, such as "I", must come last.
            and (telling or not any(str(word)[0].isalpha() for word in words[end:]))
        ]

    def _mentions(self, reply: str) -> Iterator[int]:
        tokens = _tokens(reply)
        words = tuple(map(_key, tokens))
        for start, end, number in self._places(words):
            following = str(words[end]) if end < len(words) else ""
            is_pronoun = tokens[start] == "I" and following[:1].isalpha() and following not in ("or", "and", "is")
            is_article = tokens[start] == "a" != self._labels[number] and following not in ("or", "and", "")
            if not (is_pronoun or is_article or _counts_rounds(words, start)):
                yield number

    def _places(self, words: Words) -> Iterator[tuple[int, int, int]]:
        """The longest label at each place, from left to right."""
        start = 0
        while start < len(words):
            ends = range(min(start + self._longest, len(words)), start, -1)
            end = next((each for each in ends if words[start:each] in self._numbers), None)
            if end is not None:
                yield start, end, self._numbers[words[start:end]]
            start = end or start + 1


def _counts_rounds(words: Words, place: int) -> bool:
    before = words[max(place - 2, 0) : place]
    return isinstance(words[place], float) and before[-1:] == ("round",) and before[0] not in ("this", "next")


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.translate(_DECORATION))


def _key(token: str) -> str | float:
    return float(token) if re.fullmatch(r"[-+]?[\d.]*\d", token) else token.casefold()
