from datetime import date

import pytest

from engram_py.model.ids import date_of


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
