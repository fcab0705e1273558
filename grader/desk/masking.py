"""Finding students' names in a text, for marking with names hidden.

Words are compared in lower-case ASCII, so case, accents and script make no difference.
"""

from __future__ import annotations

import builtins
import html
import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import permutations

from anyascii import anyascii

from grader.core.files import digest_of
from grader.core.results import Student

_HIDDEN = "•••"

_MOST_PARTS, _MOST_WORDS_JOINED = 5, 8
# Scripts that have no spaces between words. Each of their characters is taken as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"(?:(?![{_UNSPACED}])[^\W\d_]|[\u0300-\u036f])"
# The place where two names meet, as in `AdaLovelace`, in Latin, Greek or Cyrillic.
_CAPITAL_WITHIN = (
    "(?<=[a-z\xdf-\xff\u03ac-\u03ce\u0430-\u045f])(?=[A-Z\xc0-\xde\u0391-\u03a9\u0400-\u042f])"
)
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTER}(?:(?!{_CAPITAL_WITHIN}){_LETTER})*")
_BETWEEN_PARTS = re.compile(r"[^\w\n]{0,3}|_")
_EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b"
_HEADING = re.compile(
    r"(?m)^\W{0,12}(?:(?:Full |Student |Your )?(?:Name|NAME)s?|Students?|Partners?"
    r"|Nombre|Nome?|姓名|(?i:_*authors?_*))"
    r"[ \t]*[:=\uff1a][ \t\"']*(?P<name>[^\n\"(<]{1,60}[^\W_])"
)
# What comes before a word that is meant as a name.
_INTRODUCTION = re.compile(
    r"(?i)(\b(name( is)?|author|i am|i'm|dear|hi|hello|thanks|regards|well done|worked with)"
    r"|(^\W*|written |submitted |made )by)\W{1,3}$"
)
_IN_A_FILE_NAME = re.compile(r"[\w/-]*\.(py|ipynb|pdf|txt|md|docx?|zip)\b")
_TOKEN = re.compile("•[0-9a-f]{4}•")
# Names that are everyday words too, or words of this subject. One of these on its own is masked
# only where its context shows it to be a name.
_EVERYDAY = """
a al alpha an and answer answers art best beta bill black board brown can case change chance code
cost day de deep del do du el field final game goal good grant green group he high hill homework
hw in king knight la lab le leaf like line long love low ma made main major man mark may me miles
minor move my new no node page park path player price prune queen queens ray report rich right
root rose row search short small so solution star state student sun team the to tree turn van von
way white will win young
"""
_ORDINARY = {word.lower() for word in (*_EVERYDAY.split(), *dir(builtins), *keyword.kwlist)}

Span = tuple[int, int]


@lru_cache(50_000)
def _ascii_letters(text: str) -> str:
    return re.sub("[^a-z]", "", anyascii(text).lower())


def _parts(name: str) -> list[str]:
    spaced = re.sub(_CAPITAL_WITHIN, " ", name)
    parts = map(_ascii_letters, re.split(r"[\s,._+\d-]+", spaced))
    return [part for part in parts if len(part) > 1]


def _names(person: Student) -> Iterator[list[str]]:
    """The parts of each of a person's names. With no roster, an id may be all there is."""
    name = person.name or person.login or person.id.partition("@")[0]
    yield _parts(name)
    yield _parts(name.translate(str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa"})))
    if re.fullmatch(f"[{_UNSPACED}]{{3}}", name):
        yield _parts(f"{name[0]} {name[1:]}")


def _full_names(parts: Sequence[str]) -> set[str]:
    """Any two or more of the parts, in any order, joined up."""
    orders = (permutations(parts[:_MOST_PARTS], count) for count in range(2, _MOST_PARTS + 1))
    return {"".join(order) for each in orders for order in each}


def _rotations(name: str) -> set[str]:
    """For a name whose parts are not known: `lovelaceada` gives `adalovelace`, among others."""
    return {name[cut:] + name[:cut] for cut in range(len(name))} if len(name) > 3 else set()


class ClassNames:
    """The class's ids and full names. They are masked in all texts, as any may name a partner."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._people = [person for each in students for person in (each, *each.members)]

    @cached_property
    def ids(self) -> set[str]:
        return {person.id for person in self._people}

    @cached_property
    def full(self) -> set[str]:
        full: set[str] = set()
        for person in self._people:
            for parts in _names(person):
                full |= _full_names(parts)
                # Anything shorter is probably a given name, unless Canvas has joined it up.
                if len(parts) == 1 and (person.lms == "canvas" or len(parts[0]) > 6):
                    full |= _rotations(parts[0])
            if re.fullmatch(f"[{_UNSPACED}]+", person.name):
                full.add(_ascii_letters(person.name))
        return full


class Mask:
    """Takes the names of `people`, and any classmate's full name, out of a text. It changes
    nothing unless it is `on`."""

    def __init__(self, people: Iterable[Student], everyone: ClassNames, *, on: bool) -> None:
        self._on, self._everyone = on, everyone
        self._people = [person for each in people for person in (each, *each.members)]

    def __call__(self, text: str) -> str:
        return _replaced(text, self._spans(text), as_tokens=False) if self._on else text

    def file_name(self, path: str) -> str:
        if not self._on:
            return path
        return _replaced(path, self._spans(path, is_file_name=True), as_tokens=False)

    def page(self, markup: str) -> str:
        """Masks the text of an HTML page, and not its tags, styles or scripts."""

        def masked(found: re.Match[str]) -> str:
            if text := found["text"]:
                return html.escape(self(html.unescape(text)), quote=False)
            return found[0]

        pieces = r"(?s)<(style|script)\b.*?</\1>|<[^>]*>|(?P<text>[^<]+)"
        return re.sub(pieces, masked, markup) if self._on else markup

    def editable(self, text: str) -> str:
        """For a field of a form. Each name becomes a token, which `restored` turns back."""
        return _replaced(text, self._spans(text), as_tokens=True) if self._on else text

    def restored(self, text: str, originals: Iterable[str]) -> str:
        if not _TOKEN.search(text):
            return text
        names = (each[start:end] for each in originals for start, end in self._spans(each))
        by_token = {_token(name): name for name in names}
        return _TOKEN.sub(lambda found: by_token.get(found[0], found[0]), text)

    @cached_property
    def _own(self) -> _OwnNames:
        return _OwnNames(self._people)

    def _spans(self, text: str, *, is_file_name: bool = False) -> list[Span]:
        spans = [found.span() for found in self._own.identifiers.finditer(text)]
        quoted = re.finditer(r"(?<=`)[^`\n]+(?=`)", text)
        spans += [found.span() for found in quoted if found[0] in self._everyone.ids]
        headings = [found for found in _HEADING.finditer(text) if _is_name_like(found["name"])]
        spans += [found.span("name") for found in headings]
        own = self._own
        if headings:
            own = _OwnNames(
                [*self._people, *(Student("", found["name"]) for found in headings[:5])]
            )
        words = list(_WORD.finditer(text))
        for position, word in enumerate(words):
            run = _run_from(words, position, text)
            if count := self._words_in_full_name(run, own):
                spans.append((word.start(), run[count - 1].end()))
            elif own.has_part(word[0]) and (is_file_name or _reads_as_a_name(word, text)):
                spans.append(word.span())
        return _merged(spans)

    def _words_in_full_name(self, run: Sequence[re.Match[str]], own: _OwnNames) -> int:
        """How many of these words make up a full name, or 0."""
        joined, count = "", 0
        for position, word in enumerate(run, 1):
            joined += _ascii_letters(word[0])
            if position == 1:
                is_name = (joined in own.full or joined in own.logins) and joined not in _ORDINARY
                is_name = is_name and (len(joined) > 3 or joined not in own.unsplit)
            else:
                between = word.string[run[position - 2].end() : word.start()]
                spellings = joined, re.sub("(?<=[aou])e", "", joined)
                is_name = joined in own.parts and between in ("", "'", "’")
                is_name = is_name or any(
                    s in own.full or s in self._everyone.full for s in spellings
                )
            if is_name:
                count = position
        if not count and len(run) > 1 and own.is_login_of(run[0][0], run[1][0]):
            return 2
        return count


class _OwnNames:
    """
    parts    each part of a name
    full     several parts joined up
    unsplit  names whose parts are not known, such as Canvas's `lovelaceada` or a login
    logins   the unsplit names, and each part joined to another part's initial
    """

    def __init__(self, people: Sequence[Student]) -> None:
        names = [parts for person in people for parts in _names(person)]
        self.parts = {part for parts in names for part in parts}
        self.full = {each for parts in names for each in _full_names(parts)}
        self.unsplit = {parts[0] for parts in names if len(parts) == 1}
        for name in self.unsplit:
            self.full |= _rotations(name)
        pairs = (pair for parts in names for pair in permutations(parts[:_MOST_PARTS], 2))
        self.logins = set(self.unsplit)
        for first, last in pairs:
            if len(last) > 3:
                self.logins |= {first[0] + last, last + first[0]}
        ids = {each for p in people for each in (p.id, p.login, p.sis_id) if len(each) > 2}
        exact = [
            re.escape(each)
            for each in sorted(ids, key=len, reverse=True)
            if each.lower() not in _ORDINARY
        ]
        whole_words = [rf"(?<![^\W_]){each}(?![^\W_])" for each in exact]
        self.identifiers = re.compile("|".join([_EMAIL, *whole_words]), re.IGNORECASE)

    def has_part(self, word: str) -> bool:
        if re.fullmatch(f"[{_UNSPACED}]", word):
            return False
        letters = _ascii_letters(word)
        if letters in self.parts:
            return True
        # With an ending, as in the German `Jonathans`.
        stems = ({letters[:-1], letters[:-2]} & self.parts) - _ORDINARY
        if word.istitle() and any(len(stem) > 3 for stem in stems):
            return True
        is_long_enough = len(letters) >= (5 if word.islower() else 3)
        return is_long_enough and any(
            name.startswith(letters) or name.endswith(letters) for name in self.unsplit
        )

    def is_login_of(self, first: str, last: str) -> bool:
        """Whether a known login fits these words, as `jnunez` and `josen` fit José Núñez."""
        if not (first.istitle() and last.istitle()):
            return False
        first, last = _ascii_letters(first), _ascii_letters(last)
        return not self.logins.isdisjoint((first[:1] + last, first + last[:1]))


def _run_from(words: Sequence[re.Match[str]], position: int, text: str) -> list[re.Match[str]]:
    """The words from here on that stand close enough together to be one name."""
    run = [words[position]]
    for word in words[position + 1 : position + _MOST_WORDS_JOINED]:
        if not _BETWEEN_PARTS.fullmatch(text, run[-1].end(), word.start()):
            break
        run.append(word)
    return run


def _reads_as_a_name(word: re.Match[str], text: str) -> bool:
    """Whether one part of a name, on its own, is meant as one. It is not in `Max picks a move`."""
    letters = _ascii_letters(word[0])
    if letters not in _ORDINARY and (len(letters) > 2 or not word[0].islower()):
        return True
    before = text[max(word.start() - 40, 0) : word.start()].rpartition("\n")[2]
    after = text[word.end() : word.end() + 80].partition("\n")[0]
    is_signature = word[0].istitle() and not re.search(r"\w", before + after)
    return is_signature or bool(_INTRODUCTION.search(before) or _IN_A_FILE_NAME.match(after))


def _is_name_like(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text)
    return bool(words) and not (words[0].islower() or words[-1].islower())


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _token(name: str) -> str:
    return f"•{digest_of(name)[:4]}•"


def _replaced(text: str, spans: Sequence[Span], *, as_tokens: bool) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], _token(text[start:end]) if as_tokens else _HIDDEN]
        done = end
    return "".join([*pieces, text[done:]])
