from engram_py.model.kinds import KIND_OF_TYPE
from tests.cli.ids import A, B, C, D


def test_filters(store):
    store.memory(20000101120000, "Undated")
    new = store.project.new("Today").id
    for filters, expected in (
        ({"since": "30d"}, [new]),
        ({"older_than": "2 weeks"}, [C, B, A]),
        ({"since": "2025-02-01", "until": "2025-03-01"}, [C, B]),
        ({"older_than": "2025-02-01"}, [A]),
        ({"author": "ann"}, [A]),
        ({"agent": "human", "limit": 1}, [B]),
        ({"outcome": "open,regressed"}, [C]),
        ({"kind": "experiment"}, [C]),
    ):
        assert [entry.id for entry in store.project.list(**filters)] == expected, filters
    for bad in ("--since=soon", "--until=2025-02-30", "--older-than=99999y", "--outcome=good"):
        assert "hint: " in store.engram("list", bad, code=1).stderr


def test_continuitys_types_are_kinds(repo):
    for type_, kind in KIND_OF_TYPE.items():
        assert repo.project.new(f"A {type_}", kind=type_.replace("_", "-")).entry.kind == kind
    assert repo.project.new("Sharding failed", kind="experiment").entry.kind == "attempt"
    assert repo.titles("list", "--kind=hypothesis") == ["A hypothesis"]


def test_each_short_id_names_its_memory_for_a_write(repo):
    ids = [A, 20250102120001, 20250103093000, 20250103250103, 20250104050103, B]
    for id_ in ids:
        repo.memory(id_, f"Note {id_}x")
    repo.memory(D, "3000", source_id="ADR-2")
    short = repo.project.short_ids()
    assert list(map(short.get, ids)) == ["1120001", "2120001", "93000", "250103", "050103", "20002"]
    assert [repo.project.open_for_edit(short[id_]).entry.id for id_ in ids] == ids
    assert str(A) in repo.engram("forget", "0001", code=1).stderr
