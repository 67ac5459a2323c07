"""How often the best answer of `engram search` is among the first three on the page.

    python -m tests.benchmarks.page_search FOLDER [--browser firefox]

FOLDER holds `corpus/`, with a folder of decision records for each project, and `queries.jsonl`,
with a `query` on each line. The queries that miss are printed.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from tests.support.repo import Repo
from tests.support.sealing import seal
from tests.view import browsers
from tests.view.page import Page


def imported(corpus, root):
    shutil.copytree(corpus, root)
    repo = Repo.create(root)
    for folder in sorted(corpus.iterdir()):
        if folder.is_dir():
            repo.engram("import", folder.name)
    return repo


def compare(repo, page, queries):
    project, first, top_three = repo.project, 0, 0
    for query in queries:
        best = [str(entry.id) for entry in project.search(query, limit=1)]
        listed = page.found_by(query)
        first += listed[:1] == best
        # Where the command finds nothing, so must the page.
        if best[0] in listed[:3] if best else not listed:
            top_three += 1
        else:
            print(f"missed: {query}")
    print(f"Of {len(queries)} queries, in the top three: {top_three}; first: {first}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--browser", choices=browsers.PROGRAMS, default="chromium")
    given = parser.parse_args()
    lines = (given.folder / "queries.jsonl").read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as scratch:
        seal(Path(scratch))
        repo = imported(given.folder / "corpus", Path(scratch, "repo"))
        with browsers.start(given.browser, scratch) as browser:
            page = Page(browser)
            page.open(Path(repo.json("view")["file_path"]).as_uri())
            compare(repo, page, [json.loads(line)["query"] for line in lines])


if __name__ == "__main__":
    main()
