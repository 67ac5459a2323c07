"""Splitting Markdown into rules, each of which can be read without the rest."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode as Node

from engram_py.learn.rules import subjects, wording
from engram_py.learn.rules.markdown import first_line, inline, parse, sections
from engram_py.learn.rules.titles import (
    CONDITION,
    NEGATIVE,
    OPEN_ENDED,
    REFERS_BACK,
    joined,
    title_of,
)
from engram_py.learn.rules.wording import instructs, is_binding, length, plain, sentences

# engram's own signpost, comments, and lines that hold only an HTML tag.
_UNSEEN = re.compile(
    r"(?s)<!-- engram:begin -->.*?<!-- engram:end -->|(?<!`)<!--.*?-->|(?m:^</?[\w-]+>$)"
)
_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_EXAMPLE_LABEL = re.compile(
    r"(?i)(?:(?:for )?examples?|e\.g\.|good|bad|wrong|right|(?:in)?correct|instead|reason|why)\b"
)
# A paragraph such as "Format: `TYPE: SUBJECT`", which does the job of a code block.
_ONLY_CODE = re.compile(r"(?:[^`:]{1,30}: )?`[^`]+`\.?")
_STEPS = re.compile(
    r"(?i)\b(?:steps?|how to|workflow|process|set(?:ting)? ?up|started|adding|creating|releasing"
    r"|in order|^to)\b"
)
# The start of a paragraph that goes on from the one before it.
_CONTINUATION = re.compile(
    r"(?:(?:This|That|It) (?:is|means|\w+s)|These|They|Therefore|Otherwise|In th(?:is|at) case)\b"
)
_REMARK = re.compile(r"(?:This|That) (?:is|[a-z]+[^s ]s) (?!must|should)")
_ANNOUNCES = re.compile(r"(?i)\b(?:following|these|particular|here are|chances?|likelihood)\b")
# A heading such as "Adding a model".
_TASK = re.compile(r"(?i)[a-z]{3,}ing (?!rules|guidelines|conventions|standards|style)\w")
_RULES = re.compile(r"(?i)\b(?:rules|conventions|guidelines|constraints|style|gotchas|decisions)\b")
_WALKTHROUGH = re.compile(r"(?i)\b(?:steps?\b|set(?:ting)? ?up|getting started|install\w*|cloning)")
# "You can..." offers a choice, and is no rule.
_OFFER = re.compile(r"(?i)\byou(?:'ll|'d| will| can| may| might| want| find| wish| would)\b")
_POINTS_AWAY = re.compile(
    r"(?i)\b(?:the (?:above|below)|(?:steps|instructions|guidelines|rules|example) (?:above|below)"
    r"|(?:described|shown|listed|outlined) (?:above|below))\b"
)
# "This installs:" and "The pipeline runs:" lead in to an account of something.
_DESCRIBES = re.compile(r"(?:This|That|The|Each|It|All|There|What|How)\b")
_DESCRIPTIVE_LABEL = re.compile(
    r"(?i)(?:purpose|expected \w+|output|features|benefits|error|symptoms?)(?::|$)"
)
# "Tables: rendered with a border" is a line of a legend.
_LEGEND = re.compile(r"[^:]{1,40}: (?:[a-z]+ )?[a-z]+ed\b.*|[^:`]{1,30}: [A-Za-z]+ [a-z]+")
_FOLLOW_THESE = re.compile(r"(?i),? (?:please )?(?:follow|use) (?:this|these|the following) \w+$")
_REMEDY = re.compile(r"(?i)(?:solution|fix|workaround)s?:?$")
_FEWEST_WORDS, _MOST_LABEL_WORDS, _MOST_TITLE_LINES = 3, 4, 2


class Rule(NamedTuple):
    line: int
    title: str
    # As written, after the words that lead in to it.
    text: str


class _Block(NamedTuple):
    """A paragraph or an item of a list, with what belongs to it."""

    line: int
    opening: str
    text: str


def split_rules(text: str, *, is_for_people: bool = False) -> list[Rule]:
    seen = _UNSEEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text)
    rules: list[Rule] = []
    for headings, nodes in sections(parse(seen)):
        if any(wording.BOILERPLATE_HEADING.fullmatch(one.rstrip("?!")) for one in headings):
            continue
        if not (is_for_people and subjects.is_other_section(headings[1:] or headings)):
            section = _Section(seen.split("\n"), headings, is_for_people)
            rules += _with_remarks(section.rules(nodes))
    return [rule for rule in rules if _is_worth_keeping(rule, is_for_people)]


def _with_remarks(rules: Iterable[Rule]) -> list[Rule]:
    """A bullet such as "This applies to tests too" belongs to the one before it."""
    whole: list[Rule] = []
    for rule in rules:
        if whole and _REMARK.match(plain(rule.text)):
            whole[-1] = whole[-1]._replace(text=f"{whole[-1].text}\n\n{rule.text}")
        else:
            whole.append(rule)
    return whole


def _is_worth_keeping(rule: Rule, is_for_people: bool) -> bool:
    lacks_subject = re.match(r"(?:This|That|These|Those|It) ", rule.title)
    if is_for_people and (lacks_subject or subjects.is_about_joining_in(rule.title)):
        return False
    if re.search(r"\b(?:must|should|shall)$", rule.title) and rule.text.endswith(":"):
        return False
    said = wording.masked(plain(rule.text))
    # All that it says is in some other part of the file.
    return not (_POINTS_AWAY.search(said) and len(sentences(said)) == 1 and "\n\n" not in rule.text)


class _Section:
    def __init__(self, lines: list[str], headings: list[str], is_for_people: bool) -> None:
        self._lines = lines
        self._heading = heading = headings[-1] if headings else ""
        self._is_for_people = is_for_people
        # The first of several headings is the file's own title.
        above = headings[1:] or headings
        self._is_overview = any(map(wording.OVERVIEW_HEADING.search, above)) and not _RULES.search(
            heading
        )
        self._is_walkthrough = is_for_people and any(map(_WALKTHROUGH.search, above))
        # Such a heading is part of what each rule under it says.
        governs = wording.FORBIDDING_HEADING.fullmatch(heading) or CONDITION.match(heading)
        self._lead = heading if governs else ""

    def rules(self, nodes: Sequence[Node]) -> Iterator[Rule]:
        waiting = list(nodes)
        while waiting:
            node = waiting.pop(0)
            if node.type in _LISTS:
                yield from self._list(node, self._lead)
            elif node.type == "table":
                yield from self._table(node)
            elif node.type == "paragraph":
                if waiting and waiting[0].type in _LISTS and _leads_in(inline(node)):
                    yield from self._led_list(node, waiting.pop(0))
                else:
                    text = " ".join(map(inline, [node, *_take_continuations(waiting)]))
                    if plain(text).endswith(":") and waiting and _is_only_code(waiting[0]):
                        text += f" {inline(waiting.pop(0))}"
                    yield from self._paragraph(first_line(node), text, _take_examples(waiting))

    def _paragraph(self, line: int, text: str, examples: Sequence[Node]) -> Iterator[Rule]:
        blocks = _statements(line, text)
        shown = "".join(f"\n\n{self._source(example)}" for example in examples)
        blocks[-1] = blocks[-1]._replace(text=blocks[-1].text + shown)
        for block in blocks:
            said = plain(block.opening)
            is_unfinished = said.endswith(":") and block.text == block.opening
            if self._is_rule(said) and not is_unfinished and not self._shows_how(block):
                yield self._rule(block, self._lead if CONDITION.match(self._lead) else "")

    def _led_list(self, paragraph: Node, items: Node) -> Iterator[Rule]:
        *before, lead = sentences(plain(inline(paragraph))) or [""]
        line, earlier = first_line(paragraph), " ".join(before)
        if _REMEDY.match(lead):
            remedy = f"{self._heading}:\n\n{self._source(items)}"
            yield from self._whole_list(_Block(line, f"{self._heading}:", remedy), items)
            return
        if self._is_one_rule(lead, items):
            text = f"{inline(paragraph)}\n\n{self._source(items)}"
            yield from self._whole_list(_Block(line, f"{earlier} {lead}".strip(), text), items)
            return
        if self._is_rule(earlier):
            yield self._rule(_Block(line, earlier, earlier), "")
        yield from self._list(items, lead.rstrip(":\uff1a"))

    def _is_one_rule(self, lead: str, items: Node) -> bool:
        """Steps are, and so are the things that a sentence goes on to name."""
        if OPEN_ENDED.search(lead.rstrip(":")) or _stands_for_items(lead):
            return False
        if lead.startswith("Here are") and items.type == "bullet_list":
            return False
        if items.type == "ordered_list" and (_STEPS.search(lead) or CONDITION.match(lead)):
            return True
        orders = sum(instructs(plain(inline(item))) for item in items.children)
        return instructs(lead) and 2 * orders < len(items.children)

    def _whole_list(self, block: _Block, items: Node) -> Iterator[Rule]:
        named = [plain(inline(item)) for item in items.children]
        if all(re.fullmatch(r"\[.*\)", inline(item)) for item in items.children):
            return
        if self._is_rule(" ".join([block.opening, *(f"{name}." for name in named)])):
            firsts = "; ".join(sentences(name)[0].rstrip(".;:,") for name in named if name)
            yield self._rule(block._replace(opening=f"{block.opening} {firsts}"), "")

    def _list(self, items: Node, lead: str) -> Iterator[Rule]:
        is_in_order = items.type == "ordered_list"
        if is_in_order and self._is_for_people and self._is_contribution_routine(items):
            return
        if not lead and is_in_order and _STEPS.search(self._heading):
            steps = _Block(first_line(items), f"{self._heading}:", self._source(items))
            yield from self._whole_list(steps, items)
            return
        # A step means little without its task.
        if not lead and is_in_order and _TASK.match(self._heading):
            lead = self._heading
        for item in items.children:
            opening, said = inline(item), plain(inline(item))
            below = [child for child in item.children if child.type in _LISTS]
            if below and _is_label(said) and not wording.is_listing(opening):
                for sublist in below:
                    yield from self._list(sublist, said.rstrip(":"))
            elif self._is_listed_rule(opening, lead):
                text = re.sub(r"^\s*(?:[-*+]|\d+[.)])\s*", "", self._source(item))
                block = _Block(first_line(item), opening, text)
                if (lead and CONDITION.match(lead)) or not self._shows_how(block):
                    yield self._rule(block, lead)

    def _is_contribution_routine(self, steps: Node) -> bool:
        """Fork, branch, push, open a pull request: with no step that binds."""
        said = [plain(inline(step)) for step in steps.children]
        return any(map(subjects.is_about_joining_in, said)) and not any(map(is_binding, said))

    def _shows_how(self, block: _Block) -> bool:
        """An order above a command, in a guide for people, shows a newcomer the way."""
        said = plain(block.opening)
        is_how_to = "```" in block.text or re.match(r"(?:To|For|If) ", said)
        return self._is_for_people and bool(is_how_to) and not is_binding(said)

    def _table(self, table: Node) -> Iterator[Rule]:
        """A row counts if it binds. Most tables only describe."""
        head, *rows = [row for part in table.children for row in part.children]
        for row in rows:
            cells = zip(map(inline, head.children), map(inline, row.children), strict=True)
            said = "; ".join(f"{name}: {cell}" for name, cell in cells if cell)
            if is_binding(plain(said)) and not self._is_overview:
                yield self._rule(_Block(first_line(row), said, said), "")

    def _is_listed_rule(self, opening: str, lead: str) -> bool:
        said = plain(opening)
        if not said or wording.is_aside(sentences(said)[0]) or wording.is_aside(lead):
            return False
        if OPEN_ENDED.search(lead) or wording.FORBIDDING_HEADING.fullmatch(lead):
            return True
        if _stands_for_items(lead) and NEGATIVE.search(lead):
            return True
        if wording.is_listing(opening):
            return False
        if _describes(lead):
            return is_binding(said)
        if self._is_for_people or self._is_overview or wording.OVERVIEW_HEADING.search(lead):
            return self._is_rule(said)
        # In a file for agents, a plain statement in a list is there to be heeded.
        if _DESCRIPTIVE_LABEL.match(said):
            return is_binding(said)
        if _LEGEND.fullmatch(said) and not _RULES.search(f"{self._heading} {lead}"):
            return instructs(said)
        return instructs(said) or (length(said) > _FEWEST_WORDS and not wording.is_fragment(said))

    def _is_rule(self, said: str) -> bool:
        if length(said) < _FEWEST_WORDS or (
            _DESCRIPTIVE_LABEL.match(said) and not is_binding(said)
        ):
            return False
        if self._is_for_people:
            said = " ".join(one for one in sentences(said) if not _OFFER.search(one))
        return is_binding(said) if self._is_walkthrough else instructs(said)

    def _rule(self, block: _Block, lead: str) -> Rule:
        lead = _FOLLOW_THESE.sub("", lead)
        only_announces = REFERS_BACK.match(lead) or _ANNOUNCES.search(lead)
        if only_announces and not (OPEN_ENDED.search(lead) or NEGATIVE.search(lead)):
            lead = ""
        title = title_of(_completed(block), lead, self._heading)
        return Rule(block.line, title, joined(lead, block.text))

    def _source(self, node: Node) -> str:
        first, last = node.map or (0, 0)
        return textwrap.dedent("\n".join(self._lines[first:last])).strip("\n").rstrip()


def _completed(block: _Block) -> str:
    """An opening that ends in a colon goes on in the code or the list below it."""
    said = plain(block.opening)
    if not said.endswith(":"):
        return said
    if code := re.search(r"(?s)```[^\n]*\n(.*?)```", block.text):
        lines = [line.partition(" #")[0].strip() for line in code[1].strip().split("\n")]
        commands = [f"`{line}`" for line in lines if line and not line.startswith("#")]
        return f"{said} {', '.join(commands)}" if len(commands) <= _MOST_TITLE_LINES else said
    items = re.findall(r"(?m)^\s*(?:[-*+]|\d+[.)]) (.*)", block.text)
    return f"{said} {'; '.join(plain(item).rstrip('.;,') for item in items)}"


def _leads_in(paragraph: str) -> bool:
    said = plain(paragraph)
    is_short = length(said) <= _MOST_LABEL_WORDS and not said.endswith((".", "\u3002"))
    return said.endswith((":", "\uff1a")) or is_short


def _stands_for_items(lead: str) -> bool:
    """As "Never do the following" does: each item is then a rule of its own."""
    return bool(_ANNOUNCES.search(lead) and (NEGATIVE.search(lead) or _RULES.search(lead)))


def _describes(lead: str) -> bool:
    is_about_rules = instructs(lead) or _RULES.search(lead) or _ANNOUNCES.search(lead)
    return bool(_DESCRIBES.match(lead) or _DESCRIPTIVE_LABEL.match(lead)) and not is_about_rules


def _is_label(said: str) -> bool:
    if OPEN_ENDED.search(said.rstrip(":")):
        return True
    return length(said) <= _MOST_LABEL_WORDS and not instructs(said)


def _take_continuations(waiting: list[Node]) -> list[Node]:
    """The paragraphs that go on about the same thing, and make no sense without it."""
    taken = []
    while waiting and waiting[0].type == "paragraph":
        said = plain(inline(waiting[0]))
        if not _CONTINUATION.match(said) or said.endswith(":"):
            break
        taken.append(waiting.pop(0))
    return taken


def _is_only_code(node: Node) -> bool:
    return node.type == "paragraph" and bool(_ONLY_CODE.fullmatch(plain(inline(node))))


def _take_examples(waiting: list[Node]) -> list[Node]:
    """The code that follows a paragraph, with labels such as "Bad:"."""
    taken = []
    while waiting:
        node = waiting[0]
        is_label = node.type == "paragraph" and _EXAMPLE_LABEL.match(plain(inline(node)))
        if node.type not in _CODE and not is_label:
            break
        taken.append(waiting.pop(0))
    return taken


def _statements(line: int, paragraph: str) -> list[_Block]:
    """Some files give a rule on each line, with no bullets."""
    blocks: list[_Block] = []
    for number, text in enumerate(paragraph.split("\n"), line):
        said = plain(text)
        if blocks and not _starts_a_rule(plain(blocks[-1].text), said):
            whole = f"{blocks[-1].text}\n{text}"
            blocks[-1] = _Block(blocks[-1].line, whole, whole)
        else:
            blocks.append(_Block(number, text, text))
    return blocks


def _starts_a_rule(before: str, said: str) -> bool:
    if said[:1].islower() or REFERS_BACK.search(said) or re.search(r"(?i)\binstead\b(?! of)", said):
        return False
    is_whole_line = len(sentences(before)) == 1 and instructs(before)
    if before.endswith((".", "!", "\u3002")):
        return is_whole_line and instructs(said)
    opens_with_order = wording.is_order(said) or is_binding(" ".join(said.split()[:2]))
    return is_whole_line and said[:1].isupper() and opens_with_order and before[-1] not in ":,"
