"""A briefing's structure, kept within the briefing's own budget.

Some hosts show the model the structure alone, and a memory's whole record costs several times its
line. So the least important give up their records first, then their detail, and then their lines.
"""

import json
from bisect import bisect_left
from typing import Any

from engram_py.mcp.sizing import fit_data
from engram_py.model.text import CHARACTERS_PER_TOKEN, cost
from engram_py.recall.resume.briefing import Briefing

_RECORD, _LINE, _TITLE, _NOTHING = range(4)
# One record for each this many tokens outlasts the other memories' detail.
_TOKENS_FOR_A_RECORD = 500


def within_budget(briefing: Briefing, tokens: int, data: dict[str, Any]) -> dict[str, Any]:
    sections = briefing.sections
    records = {item.rank: item.to_json() for section in sections for item in section.items}
    least_first = sorted(records, reverse=True)
    leading = sorted(records)[: tokens // _TOKENS_FOR_A_RECORD]
    others = [rank for rank in least_first if rank not in leading]
    # Each step gives one memory a shorter form.
    savings = [(rank, _LINE) for rank in others]
    savings += [(rank, _TITLE) for rank in others]
    savings += [(rank, _TITLE) for rank in reversed(leading[1:])]
    savings += [(rank, _NOTHING) for rank in others]
    savings += [(rank, _TITLE) for rank in reversed(leading)]
    savings += [(rank, _NOTHING) for rank in reversed(leading)]

    def after(steps: int) -> dict[str, Any]:
        forms = dict.fromkeys(records, _RECORD) | dict(savings[:steps])
        shaped = []
        for section in sections:
            whole = [records[item.rank] for item in section.items if forms[item.rank] == _RECORD]
            lines = [
                item.text if forms[item.rank] == _LINE else item.shortest
                for item in section.items
                if forms[item.rank] in (_LINE, _TITLE)
            ]
            omitted = section.omitted + len(section.items) - len(whole)
            brief = {"omitted_in_brief": lines} if lines else {}
            shaped.append({"name": section.name, "items": whole, "omitted": omitted, **brief})
        warnings = data["warnings"][: len(savings) + len(data["warnings"]) - steps]
        return data | {"sections": shaped, "warnings": warnings}

    def fits(steps: int) -> bool:
        return cost(json.dumps(after(steps), ensure_ascii=False)) <= tokens * CHARACTERS_PER_TOKEN

    # The steps past the last saving drop warnings.
    needed = bisect_left(range(len(savings) + len(data["warnings"])), True, key=fits)
    return fit_data(after(needed))
