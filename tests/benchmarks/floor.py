"""The least that a Python process can do for a query: stat every memory and run one FTS5 match.

With the argument `build`, the least for a rebuild: put every file, unparsed, into FTS5.
"""

import json
import os
import sqlite3
import sys

index = sqlite3.connect(".git/floor.db")
files = os.scandir(".agents/memories")
if "build" in sys.argv:
    index.executescript(
        "drop table if exists notes;"
        "create virtual table notes using fts5(name, text, tokenize='porter unicode61')"
    )
    for file in files:
        with open(file, encoding="utf-8") as opened:
            index.execute("insert into notes values (?, ?)", (file.name, opened.read()))
    index.commit()
else:
    newest = max(file.stat(follow_symlinks=False).st_ctime_ns for file in files)
    found = index.execute("select name from notes('webhook OR retry') order by rank limit 10")
    print(json.dumps([newest, found.fetchall()]))
