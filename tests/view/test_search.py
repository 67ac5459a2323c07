"""The page's search, against the one that `engram search` runs."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

from engram_py.cache.schema import TOKENIZER
from tests.view.shop import REDIS

RECORDS = {
    "Databases run on RDS": "Managed Postgres saves us patching. Backups are kept for a month.",
    "Cards on the dashboard": "Each card shows one metric, in other words one number.",
    "Migrations are forward only": "A migration is never edited. Rolling back lost Postgres rows.",
    "Background jobs use a table": "Redis lost jobs on restart, so workers poll the database.",
    "Sessions in signed cookies": "No server state. Redis held the sessions before.",
    "Deploy with Kubernetes": "Helm charts describe each service. A failed deploy rolls back.",
    "Logging is structured": "Call getLogger once for each module, and write JSON lines.",
    "The engine stays in C++": "Rewriting it in C# was slower.",
    "Pin Terraform modules": "Upgrading a module is a pull request. " * 30 + "Helm is unpinned.",
    "Le café est fermé": "La file d'attente perd des tâches.",
    "数据库连接池": "连接池的大小是二十。",
    "Очередь задач": "Новый брокер теряет задачи.",
    "التخزين المؤقت": "نستخدم الذاكرة للجلسات",
}
QUERIES = [
    *("rds", "why don't we use redis for jobs?", "how do we roll back a migration?"),
    *("where are sessions kept", "can we upgrade terraform modules", "postgres", "helm deploys"),
    *("kuberentes", "migartions postgres", "structred loging", "terra", "logger", "getLogger()"),
    *("c++", "k8s", "“lost jobs”", 'redis "server state"', "cafe ferme", "连接池", "новый"),
    *("ذاكرة", "ＲＥＤＩＳ", "for each", "forward-only"),
    *("Why did we choose Postgres?", "why not redis", "why do we still keep the sessions"),
    *("what made us pick helm", "why don’t we poll", "why did we", "новый why did we use redis"),
]


def test_the_page_ranks_as_the_command_does(repo, view):
    repo.write(".agents/engram.yml", "synonyms: [[k8s, kubernetes]]\n")
    for n, (title, body) in enumerate(RECORDS.items()):
        repo.memory(REDIS + n, title, body)
    repo.memory(REDIS + 20, "One store", "We choose to keep it simple.", topics=["postgres"])
    page, project = view(repo), repo.project
    expected = {query: [str(e.id) for e in project.search(query, limit=20)] for query in QUERIES}
    assert all(expected.values())
    assert {query: page.found_by(query) for query in QUERIES} == expected


def test_the_stemmer_agrees_with_sqlite(browser):
    root = Path(__file__).parents[2]
    prose = " ".join(path.read_text(encoding="utf-8") for path in (root / "docs").glob("*.md"))
    words = sorted(set(re.findall(r"[a-z\d]+", prose.lower())))
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f'create virtual table words using fts5(text, tokenize="{TOKENIZER}")')
        db.execute("create virtual table stems using fts5vocab(words, instance)")
        db.execute("insert into words values (?)", [" ".join(words)])
        expected = [stem for (stem,) in db.execute("select term from stems order by offset")]
    stemmer = (root / "engram_py/view/assets/stemmer.js").read_text(encoding="utf-8")
    browser.get("about:blank")
    stems = browser.execute_script(f"{stemmer} return arguments[0].map(porterStem)", words)
    assert len(words) > 1000
    assert dict(zip(words, stems, strict=True)) == dict(zip(words, expected, strict=True))


def test_ids_answers_and_unfinished_words_are_found(shop, view):
    question = shop.new("Which region?", "--kind", "question")
    shop.engram("mark", question, "resolved", "--reason", "Frankfurt, for the auditors")
    page = view(shop)
    assert page.found_by(f"#{REDIS}") == [str(REDIS)]
    assert page.found_by("frankfurt") == page.found_by("fra") == [str(question)]
    assert page.texts(".passage mark") == ["Frankfurt"]
