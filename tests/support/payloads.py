"""Hook input as each host sends it. The samples are written to the hosts' schemas, not captured."""

import json
from pathlib import Path

FOLDER = Path(__file__).with_suffix("")


def payload(host, name, repo, **overrides):
    text = (FOLDER / host / f"{name}.json").read_text("utf-8")
    return json.loads(text.replace("/repo", repo.root.as_posix())) | overrides
