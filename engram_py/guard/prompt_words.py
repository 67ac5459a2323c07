"""The words of a prompt that say what it is about, without its grammar and its chat."""

import re
from collections import Counter

from engram_py.actions.programs import words
from engram_py.actions.sentences import sentences
from engram_py.text.scripts import fold
from engram_py.text.terms import STOP_WORDS, unspaced_runs
from engram_py.text.words import is_everyday, split_words, stem

# How people steer an agent, whatever the project is about.
CHAT = words(
    """thanks thank please ok okay sure great nice perfect cool lgtm sorry hello hi hey continue
    proceed ahead commit push merge undo revert retry again explain summarize summarise changes
    looks sounds wait actually maybe think diff branch pr help git merged remove folder review
    yes yeah yep nope hmm good done"""
)
# What is done to code in any project, and the parts of any code.
_CHORES = words(
    """split sort rename refactor tidy clean cleanup simplify extract inline reorder reword rewrite
    bump convert replace delete create implement improve format indent broken bug typo spelling
    comment docstring helper variable loop parameter argument message short hour"""
)
_CHORE_STEMS = frozenset(map(stem, _CHORES))
# Grammar and chat, without accents. A list applies only to text in its language, since some of
# its words mean something in English.
_SMALL_WORDS = (
    words(  # French
        """le la les un une des du de au aux et ou mais donc car ni que qu qui quoi dont ce cet
        cette ces ca cela est sont etait etre ai as avons avez ont avoir je tu il elle nous vous
        ils elles te se lui leur mon ma mes ton ta tes son sa ses notre nos votre vos ne pas plus
        non oui en dans sur sous par pour avec sans chez comme si aussi tres bien bon tout tous
        toute peux peut pouvez pourrait faut faire fais fait veux va vas encore maintenant alors
        pourquoi comment quand merci parfait bonjour salut plait accord super continuer marche"""
    ),
    words(  # German
        """der die das den dem des ein eine einen einem einer und oder aber denn dass weil wenn ob
        ist sind war sein wird werden hat habe hast haben ich du er sie es wir ihr mir mich uns
        sich mein unser unsere nicht kein keine nein ja im am auf aus bei mit nach von vom zu zum
        zur fur uber um als auch noch nur schon sehr mal jetzt dann hier kann kannst konnen soll
        sollte sollten muss mach mache machen wie warum alles bitte danke gut weiter richtig passt
        hallo genau nochmal funktioniert"""
    ),
    words(  # Spanish
        """el la los las un una unos unas del de al pero que porque como cuando donde es son esta
        estan este esto eso esa ese ser hay ha he yo tu se lo le nos mi su sus nuestro si en con
        sin por para sobre muy mas ya tambien todo todos nada ahora asi otra vez puede puedes
        podemos quiero hacer haz hecho gracias favor vale bien bueno perfecto hola sigue continua
        listo funciona"""
    ),
)
# Japanese writes its grammar in hiragana. Chinese has a few characters for it. Then their chat.
_UNSPACED_SMALL_WORDS = """(?x) [\u3040-\u309f]+
    | コミット|プッシュ|確認|了解|一度|大丈夫|問題|修正|実行|変更|願
    | 谢谢|提交|推送|继续|可以|一下|检查|现在|什么|怎么|为什么|问题|没有|不能|修改|看看|再试
    | [的了是在我你他它们这那吗吧呢啊把和就都也请好很个不没]"""
_FAILURE_WORDS = ("error", "exception", "fail", "fatal", "panic")
# In a long paste, the request is at one end, and the lines about a failure matter most.
_SENTENCES_AT_EACH_END, _MOST_FAILURES, _LONGEST_SENTENCE = 3, 4, 300
_MOST_REPEATS = 3
_ROOT_LETTERS = 7


def essentials(text: str) -> list[str]:
    """Return the first and last sentences, without repeated log lines, and the last failures."""
    said = [sentence[:_LONGEST_SENTENCE] for sentence in sentences(text)]
    failures = [line for line in said if any(word in line.lower() for word in _FAILURE_WORDS)]
    shapes = [re.sub(r"\d+", "", line) for line in said]
    repeats = Counter(shapes)
    said = [
        line for line, shape in zip(said, shapes, strict=True) if repeats[shape] <= _MOST_REPEATS
    ]
    ends = [*said[:_SENTENCES_AT_EACH_END], *said[-_SENTENCES_AT_EACH_END:]]
    return list(dict.fromkeys([*ends, *failures[-_MOST_FAILURES:]]))


def plain_words(text: str) -> list[str]:
    """Return the words in lower case and without accents, which people often do not type."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", re.sub("[\u0300-\u036f]", "", normalize("NFD", fold(text))))
    return split_words(text)


def subject_words(text: str) -> tuple[list[str], bool]:
    """Return the words without foreign stop words, and whether the text is not English."""
    found = plain_words(re.sub(_UNSPACED_SMALL_WORDS, " ", text) if unspaced_runs(text) else text)
    small = max(_SMALL_WORDS, key=lambda listed: len(listed.intersection(found)))
    english = STOP_WORDS.intersection(text.lower().split())
    foreign = small.intersection(found)
    # One such word may be English, as in "workers die", unless it is half of all that is said.
    if len(foreign) > max(1, len(english)) or (foreign and len(found) <= 2 and not english):
        return [word for word in found if word not in small], True
    return found, bool(unspaced_runs(text))


def root_of(word: str) -> str:
    """Return the stem, truncated because the stemmer knows only English."""
    return stem(word)[:_ROOT_LETTERS]


def has_meaning(word: str) -> bool:
    return word not in CHAT and not is_everyday(word)


def is_distinctive(word: str) -> bool:
    """Whether the word is specific to a project: not chat, everyday or a routine coding term."""
    return has_meaning(word) and stem(word) not in _CHORE_STEMS
