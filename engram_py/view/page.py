"""Putting the template, style, script and memories into one file."""

import base64
import hashlib
import json
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from engram_py.review.overview import Overview
from engram_py.view.content import page_content
from engram_py.view.destination import OPENING

# They become one module, so each may use what the earlier ones define.
_SCRIPTS = (
    *("store", "elements", "address"),
    *("stemmer", "words", "postings", "spelling", "query", "ranking", "search", "passages"),
    *("timeline", "list", "controls", "lineage", "findings", "memory", "overview"),
    *("keyboard", "theme", "places", "main"),
)


def render_page(overview: Overview, base: str | None = None) -> str:
    style = _asset("page.css")
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    content = page_content(overview, base)
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    return OPENING + environment.from_string(_asset("page.html")).render(
        name=content["name"],
        branch=content["branch"],
        policy=(
            f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; "
            "base-uri 'none'; form-action 'none'"
        ),
        style=style,
        script=script,
        # Without a `<`, no text can end the element that holds it.
        data=data.replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files("engram_py.view") / "assets" / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
