"""Telling a rule from the prose around it, by its words."""

import re


def _any_of(words: str, unspaced: str = "") -> re.Pattern[str]:
    """`unspaced` are of scripts, or endings, that no word boundary marks."""
    return re.compile(rf"(?i)\b(?:{words})\b" + (f"|{unspaced}" if unspaced else ""))


# "Never" and "do not" in German, French, Spanish, Portuguese, Italian, Dutch, Polish, Russian,
# Chinese: the languages in which it comes before the thing that it forbids.
FOREIGN_NEVER = (
    r"\b(?:niemals|nie|keine?n?|vermeiden?|jamais|[ée]vite[rsz]?|n'utilise[rz]? pas"
    r"|nunca|jamás|no (?:uses?|usar)|não|evita(?:re?)?|mai|non usare|nooit|geen|nigdy"
    r"|никогда(?: не)?|нельзя|не использу\w+)\b|不要|禁止|不得|切勿|严禁|避免"
)
_BINDING = _any_of(
    r"must(?:n't)?|should(?:n't)?|shall|never|always|do not|don't|may not|avoid(?:ed)?|prefer"
    r"|(?:is|are) (?:preferred|required)|needs? to|ha(?:ve|s) to|forbidden|prohibited"
    r"|banned|mandatory"
    r"|not (?:allowed|permitted|accept(?:ed)?)|make sure|be sure|we (?:use|require)"
    r"|immer|muss|müssen|darf|dürfen|soll\w*|verboten|verwende\w*|toujours|doit|doivent|interdit"
    r"|utilise[rz]|siempre|deben?|prohibido|sempre|devem?|devono|altijd|moet(?:en)?|zawsze|należy"
    r"|всегда|долж\w+|запрещ\w+|используй\w*|asla|her zaman|aldrig|alltid|jangan|harus|selalu",
    FOREIGN_NEVER + r"|必须|务必|应该|始终|请使用|必ず|ないで|ないこと|すること|ください|てはいけ"
    r"|반드시|금지|항상|마세요|말 것|해야",
)
_VERBS = (
    "add annotate apply ask assert assume avoid build bump call catch change check choose clean "
    "commit configure consider convert cover create declare default define delete describe design "
    "document drop edit emit end ensure explain export expose extend extract favor favour fix "
    "focus follow order "
    "format generate give group guard handle implement import include inject install keep leave "
    "let limit link lint list load log maintain make mark match mention minimize mirror mock move "
    "name no omit only open pass pin place prefix preserve push put raise read rebase record "
    "refactor reference regenerate register reject rely remove rename replace report respect "
    "return reuse review round run scope separate set sign skip sort specify split squash start "
    "stop store target test throw treat try update use validate verify work wrap write"
)
# A verb in the imperative, perhaps after a label or a condition.
_ORDER = re.compile(
    r"(?i)(?:[^:.]{1,40}: |(?:when|if|before|after|for|in|to|while|on)\b[^.]{1,120}?, )?"
    rf"(?:please |also |then )?(?:{_VERBS.replace(' ', '|')}) (?!(?:is|are|of|has)\b)"
)
# Greetings, thanks, and what a file says of itself.
_COURTESY = _any_of(
    r"welcome|thanks?(?! to)|we(?:'d| would)? (?:love|appreciate)|we(?:'re| are) (?:glad|happy)"
    r"|feel free|hesitate|be afraid|worry|good luck|code of conduct|licen[sc]ed under|discord"
    r"|(?:contributor )?licen[sc]e agreement|you agree|willkommen|danke|bienvenue|merci"
    r"|bienvenid\w+|gracias|obrigad\w|спасибо|добро пожаловать",
    r"欢迎|感谢|ようこそ|ありがとう|환영|감사합니다"
    r"|\byou are (?:an?|the) |\breach out\b"
    r"|^(?:This|These|The following) (?:\S+ )?(?:file|document|guide|page|section|guidelines)\b"
    r" (?:\w+ )?(?:provides?|contains?|describes?|defines?|helps?|acts|is|are|outlines?|covers?)",
)
_POINTER = re.compile(
    r"(?i)(?:[\w ]{1,40}: )?(?:please )?(?:see|refer to|for (?:more|further|details)|learn more)\b"
)
_SENTENCE_END = re.compile(
    r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!\.\.)[.!?][\"')]?\s+|[。！？]\s*"
)
_NO_SUBJECT = re.compile(
    r"NOT |And |[A-Z][a-z]+(?:ed (?:in|on|by|to|with|for)|s (?:in|via|the|an?)) "
)
_FINITE_VERB = _any_of(r"is|are|ha(?:s|ve)|needs?|uses?|go(?:es)?|lives?|gets?|runs? (?:on|with)")
# The end of the bold type stands in for a full stop.
_BOLD_SENTENCE = re.compile(r"^(\*\*[^*]+ [^*]*[\w\0)]\*\*) (?=(?:Th(?:is|e|ese)|It|If|We|You) )")
_BEFORE_A_LABEL = re.compile(r"(?<=[\w)`]) *\n\s*(?=(?:Examples?|Reason|Note|Why|Good|Bad):)")
_SPAN = r"(`+)(?!`).+?(?<!`)\1(?!`)"
_LINK = r"!?\[((?:[^\[\]]|\[[^\]]*\])*)\](?:\([^)]*\)|\[[^\]]*\])"
_CHECKBOX_OR_ALERT = re.compile(r"^\[(?:[ xX]|![A-Z]+)\]")
_EMPHASIS = re.compile(r"(?<![\w*/])(\*{1,3}|_{1,2})(?=[^\s*])(.+?)(?<=\S)\1(?![\w*])")
_LEADING_SYMBOLS = re.compile(r"^[^\w\0\"'(@./#$<-]+")
# "**Ledger** - the book of entries"
_GLOSSARY = re.compile(r"\*\*[^* ]+(?: [^* ]+)?\*\* [-\u2013\u2014] (?:[\w-]+ ?){1,5}$")
# "db - Database operations", "feat: A new feature"
_DEFINITION = re.compile(r"\(?`?[a-z:][\w.:-]*`?\)?(?: [-\u2013\u2014] |: )[A-Z]")

BOILERPLATE_HEADING = re.compile(
    r"(?i)(?:table of )?contents|toc|licen[sc](?:e|ing)|(?:.* )?code of conduct|acknowledge?ments"
    r"|credits|thanks?(?: you)?|contact(?: us)?|community|(?:getting|need) help|sponsors?|cla"
    r"|.* a star"
    r"|(?:useful |related |external )?(?:links|resources)|see also|further reading|questions"
)
# Its section describes the project, and seldom gives rules.
OVERVIEW_HEADING = _any_of(
    r"(?<!test )(?<!code )structure|layout|overview|map|architecture"
    r"|(?:key|important) (?:files|\w+ies)"
    r"|directories|introduction|about|where to look|entry points?|references?|struktur|estructura",
    "结构|構成|구조|Структура",
)
FORBIDDING_HEADING = re.compile(
    r"(?i)(?:common )?(?:never(?: do)?(?: this)?|don'?ts?|do not|(?:things |what |patterns )?to "
    r"avoid|avoid|what not to do|anti-?patterns?|(?:forbidden|prohibited|banned)(?: \w+)?"
    r"|not allowed|niemals|verboten|jamais|nunca|禁止(?:事項|事项)?)(?: \(.*\))?"
)


def plain(markdown: str) -> str:
    """One line, without emphasis, link targets or leading symbols. Code spans stay."""
    # While the markup is taken out, \0 stands for a code span, and \1 for one in a link's target.
    text = re.sub("[\0\1]", "", markdown)
    text = " ".join(_BEFORE_A_LABEL.sub(". ", text).split())
    spans = [span[0] for span in re.finditer(_SPAN, text)]
    text = re.sub(_SPAN, "\0", text)
    text = _CHECKBOX_OR_ALERT.sub("", text)
    text = re.sub(_LINK, _link_text, text)
    text = _BOLD_SENTENCE.sub(r"\1. ", text)
    text = _EMPHASIS.sub(r"\2", text)
    text = re.sub(r"\\([^\w\s])", r"\1", text).replace("\u2019", "'")
    text = _LEADING_SYMBOLS.sub("", text)
    remaining = iter(spans)
    return re.sub("[\0\1]", lambda mark: next(remaining) * (mark[0] == "\0"), text).strip()


def _link_text(link: re.Match[str]) -> str:
    spans_in_target = link[0].count("\0") - link[1].count("\0")
    return link[1] + "\1" * spans_in_target


def masked(text: str) -> str:
    """Of the same length, with no words or punctuation left in its code spans."""
    return re.sub(_SPAN, lambda span: "`" * len(span[0]), text)


def sentences(text: str) -> list[str]:
    ends = [end.end() for end in _SENTENCE_END.finditer(masked(text))]
    parts = (text[a:b].strip() for a, b in zip([0, *ends], [*ends, len(text)], strict=True))
    return [part for part in parts if part]


def length(text: str) -> int:
    """In words. Two Chinese or Japanese characters count as one."""
    return len(masked(text).split()) + len(re.findall("[\u3040-\u30ff\u4e00-\u9fff]", text)) // 2


def is_binding(text: str) -> bool:
    """Whether it says what must, or must not, be done."""
    return any(_BINDING.search(masked(one)) and not is_aside(one) for one in sentences(text))


def is_order(text: str) -> bool:
    return bool(_ORDER.match(masked(text))) and not is_aside(text)


def instructs(text: str) -> bool:
    return is_binding(text) or any(map(is_order, sentences(text)))


def is_aside(sentence: str) -> bool:
    """A greeting, a question, or a pointer to something else."""
    said = masked(sentence)
    return bool(_COURTESY.search(said) or _POINTER.match(said) or said.endswith("?"))


def is_fragment(text: str) -> bool:
    """A note that describes something which it does not name, or that only names things."""
    said = masked(text)
    lacks_subject = _NO_SUBJECT.match(said) and not _FINITE_VERB.search(said)
    words = re.findall(r"[^\W\d]+", re.sub(r"^[^:.]{1,40}[:.] |\(.*?\)", "", said))
    describes_file = re.match(r"`[\w.-]*/[^` ]*` [a-z]+s ", text)
    is_mostly_code = len(words) < said.count("` ") + said.count("`,")
    return bool(lacks_subject or describes_file or is_mostly_code)


def is_listing(markdown: str) -> bool:
    """A link or a path, with at most a description: a line of an index or of a tour."""
    name = rf"(?:{_LINK}|<?https?://\S+|`[^` ]+`|[\w.@-]*/[\w./*-]*|[\w-]+\.\w{{1,4}})"
    found = re.match(
        rf"[*_]*{name}(?:(?: / |, ){name})*[*_]*(?:\.?$|\s*:|\s+[-\u2013\u2014\u2192(])", markdown
    )
    said = plain(markdown)
    defines = _GLOSSARY.match(markdown) or _DEFINITION.match(said)
    is_glossary = defines and not (instructs(said) or _FINITE_VERB.search(said))
    return bool(found or is_glossary) and not is_binding(said)
