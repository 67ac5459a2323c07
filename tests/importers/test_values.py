from engram_py.importers.values import body_with

A = 20260101120000


def test_the_footer_is_kept_and_shown_but_never_searched(repo):
    body = body_with("Carts expire.", {}, {"review_status": "unreviewed"})
    # Stores hold this spelling already.
    assert body == "Carts expire.\n\n**Imported with:** review_status: unreviewed"
    path = repo.memory(A, "Carts", body)
    repo.memory(A + 1, "Order status is cached")
    assert repo.search("status") == ["Order status is cached"]
    assert repo.search("expire") == ["Carts"]
    assert repo.json("show", A)["body"] == body
    path.unlink()
    assert repo.search("expire") == []
