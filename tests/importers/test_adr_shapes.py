"""Records in other layouts, markup and languages."""

from datetime import date

import pytest

from engram_py.model.ids import date_of

PEP = """PEP: 7
Title: Use
  kites
Status: Withdrawn
Created: 05-Mar-2024

Abstract
========
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pep-0007.rst", PEP),
        ("7.rst", "=========\nUse kites\n=========\n\n:Status: Rejected\n:Date: 2024-03-05\n"),
        ("7.rst", "7. Use kites\n####\n\nDate: 2024-03-05\n\nStatus\n****\n\nRejected\n"),
        ("7.adoc", "= ADR 7: Use kites\n:toc:\n:status: rejected\n:revdate: 2024-03-05\n"),
        ("7.adoc", "== 7. Use kites\n\nDate:: 2024-03-05\n\n== Status\n\n*Rejected*\n"),
        (
            "7.adoc",
            '= Use kites\n\n[cols="1,3"]\n|===\n|Status\n|Rejected\n|Date\n|2024-03-05\n|===',
        ),
        ("7.md", "---\ntitle: Use kites\n---\n# 7. We fly\n\nStatus: rejected\nDate: 2024-03-05"),
        ("7-use-kites.md", "---\nstage: closed, rejected\nstart-date: 2024-03-05\n---\n# Summary"),
        ("7-use-kites.md", "- Start Date: 2024-03-05\n- Status: rejected\n\n# Summary\n"),
        ("7.md", "# ADR-7\n\n## Title\n\nUse kites\n\n## Status\n\nRejected on 2024-03-05\n"),
        ("7.md", "# Use kites\n\n## Context\n\nWind.\n\n---\nStatus: rejected\nDate: 2024-03-05"),
        ("rejected/7.md", "# Use kites\n\nDate: 2024-03-05\n"),
        (
            "adr-007.md",
            "# ADR #007: Use kites\n\n## Changelog\n\n* 2024-06-01: reworded\n"
            "* 2024-03-05: first draft\n\n## Status\n\nRejected\n",
        ),
    ],
)
def test_every_shape_gives_title_status_and_date(importer, name, text):
    memory = importer.one(text, name)
    assert (memory.title, memory.status) == ("Use kites", "rejected")
    assert date_of(memory.id) == date(2024, 3, 5)


@pytest.mark.parametrize(
    ("status", "accepted", "replaced", "replaces", "dated"),
    [
        ("Status", "Akzeptiert", "Ersetzt durch ADR-2", "ersetzt ADR-1", "Datum: 5. März 2024"),
        ("Statut ", "Acceptée", "Remplacée par l'ADR 2", "remplace ADR-1", "Date : 5 mars 2024"),
        ("Estado", "aceptado", "reemplazado por 0002", "sustituye a 0001", "Fecha: 05/03/2024"),
        (
            "Situação",
            "Aceita",
            "Substituida pela ADR-2",
            "substitui ADR-1",
            "Data: 5 de março de 2024",
        ),
        ("Stato", "Accettata", "Sostituita da ADR-2", "sostituisce ADR-1", "Data: 5 marzo 2024"),
        ("Status", "Aanvaard", "Vervangen door ADR-2", "vervangt ADR-1", "Datum: 5 maart 2024"),
        ("Stan", "Przyjęta", "Zastąpiona przez ADR-2", "zastępuje ADR-1", "Data: 5 marca 2024"),
        ("Статус", "Принято", "Заменено ADR-2", "заменяет ADR-1", "Дата: 5 марта 2024 г."),
        (
            "ステータス",
            "承認済み",
            "ADR-2により置き換え",
            "ADR-1を置き換える",
            "日付：2024年3月5日",
        ),
        ("状态", "已接受", "已被 ADR-2 取代", "取代 ADR-1", "日期：2024年3月5日"),
        ("상태", "승인됨", "ADR-2로 대체됨", "ADR-1을 대체함", "날짜: 2024년 3월 5일"),
    ],
)
@pytest.mark.parametrize("stated_by", ["old", "new"])
def test_languages(repo, importer, status, accepted, replaced, replaces, dated, stated_by):
    old, new = (replaced, accepted) if stated_by == "old" else (accepted, f"{accepted}, {replaces}")
    repo.write("adr/0001-a.md", f"# Old\n\n- {status}: {old}\n")
    repo.write("adr/0002-b.md", f"# New\n\n{dated}\n\n## {status}\n\n{new}\n")
    importer()
    memories = importer.by_title()
    assert importer.statuses() == {"Old": "superseded", "New": "active"}
    assert memories["New"].supersedes == (memories["Old"].id,)
    assert date_of(memories["New"].id) == date(2024, 3, 5)


def test_templates_and_indexes_in_other_languages_are_skipped(repo, importer):
    for name in ("PLANTILLA.md", "INDICE.md", "0000-vorlage.md", "modèle.md", "0007-modelo.md"):
        repo.write(f"adr/{name}", "# Algo\n")
    assert [memory.source_id for memory in importer().added] == ["0007"]


def test_a_folder_for_each_record(repo, importer):
    repo.write("adr/README.md", "# Proposals\n")
    repo.write("adr/12-export/README.md", "# KEP-12: Export\n\n## Summary\n")
    repo.write("adr/12-export/faq.md", "# Questions\n")
    repo.write("adr/12-export/kep.yaml", "status: implemented\ncreation-date: 2022-04-01\n")
    repo.write("adr/13-stream/README.md", "# Stream\n")
    repo.write("adr/13-stream/kep.yaml", 'replaces:\n  - "/keps/sig-io/12-export"\n')
    repo.write("adr/14-pipe/index.md", "# Pipe\n")
    importer()
    assert importer.statuses() == {"Export": "superseded", "Stream": "active", "Pipe": "active"}
    assert date_of(importer.by_title()["Export"].id) == date(2022, 4, 1)


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("Supersedes ADR-0001's file format only; the retention rule there still holds.", "active"),
        ("This decision supersedes ADR-1, section 3.", "active"),
        ("Supersedes [old](0001-old.md) for mobile clients.", "active"),
        ("Supersedes ADR-1 (in part).", "active"),
        ("Ersetzt ADR-1 teilweise.", "active"),
        ("Supersedes [Read only mode](0001-old.md).", "superseded"),
        ("Supersedes ADR-1 for reasons of cost.", "superseded"),
        ("Supersedes ADR-1, which is no longer wanted.", "superseded"),
    ],
)
def test_replacing_part_of_a_record_leaves_it_in_force(repo, importer, sentence, status):
    repo.write("adr/0001-old.md", "# Old\n\nStatus: accepted\n")
    repo.write("adr/0002-new.md", f"# New\n\n## Consequences\n\n- {sentence}\n")
    notes = importer().notes
    assert importer.statuses()["Old"] == status
    assert any("only part" in note.message for note in notes) == (status == "active")


@pytest.mark.parametrize(
    ("top", "status"),
    [
        ("# [Deprecated] Use kites\n\nStatus: accepted", "deprecated"),
        ("# Use kites\n\n> **Note:** this decision was reversed in May.", "deprecated"),
        ("# Use kites\n\nStatus: ~~accepted~~", "deprecated"),
        ("# Use kites\n\nStatus: superseded by ADR-9; kept for history only", "superseded"),
        ("# Use kites\n\nSuperseded by ADR-2, which still applies.", "superseded"),
        ("# Use kites\n\nStatus: superseded by [Partly managed hosts](2.md)", "superseded"),
        ("# Use kites\n\nStatus: accepted (2023), rejected in 2024", "rejected"),
        ("# Use kites\n\nStatus: Ersetzt am 2024-03-01 durch ADR-2", "superseded"),
        ("# Retry (rejected jobs)\n\nRejected jobs pile up.", ""),
        ("# Use kites\n\nSuperseded decisions: none so far", ""),
    ],
)
def test_a_record_retired_in_other_ways(importer, top, status):
    assert importer.one(top).status == status


def test_restructured_text_reads_as_markdown(importer):
    text = (
        "Kites\n=====\n\n.. contents::\n\nWhy\n---\n\nRun ``fly``, see `this <https://example.org>`_"
        " and :pep:`8`::\n\n    Status: rejected\n\n.. note:: Mind\n   the wind.\n\n.. a comment\n"
    )
    assert importer.one(text, "1.rst").body == (
        "## Why\n\nRun `fly`, see [this](https://example.org) and PEP 8:\n\n"
        "```\nStatus: rejected\n```\n\n> **Note:** Mind\n> the wind."
    )


def test_asciidoc_reads_as_markdown(importer):
    text = (
        "= Kites\n:tool: fly\n\n== Why\n// a comment\n\n* Run *{tool}*\n** https://example.org[this]"
        "\n[source,sh]\n----\n= fly\n----\n"
    )
    assert importer.one(text, "1.adoc").body == (
        "## Why\n\n- Run **fly**\n   - [this](https://example.org)\n\n```sh\n= fly\n```"
    )


def test_what_was_assumed_is_said_once_for_all_records(repo):
    for number in range(1, 7):
        repo.write(f"adr/{number}.md", "# Kites\n\nDate: 2024-03-05\n")
    assert repo.engram("import", "adr").stderr.splitlines() == [
        "warning: adr/1.md, adr/2.md, adr/3.md and 3 more: "
        "it states no status, and is taken as active"
    ]
