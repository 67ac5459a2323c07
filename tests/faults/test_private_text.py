"""Nothing private reaches a shared file. Every secret here is invented."""

import pytest

from engram_py.store.secrets import may_hold_secret, redacted

SECRET = "Tq83nVx1Lm"


@pytest.mark.parametrize(
    "text",
    [
        *("mysql -u root -phunter app", "curl -u deploy:hunter https://ci.invalid"),
        *("APP_KEY=hunter make", "db_password: hunter", 'config["token"] = "a hunter"'),
        *("redis-cli -a hunter ping", "deploy --api-key hunter", "Authorization: Bearer hunter"),
        *("the password is hunter2", "amqp://app:hunter@queue", 'password: str = "hunter"'),
        f"connect(host, '{SECRET}')",
    ],
)
def test_a_place_for_a_credential_is_hidden(text):
    assert may_hold_secret(text)
    assert "hunter" not in redacted(text) and SECRET not in redacted(text)


@pytest.mark.parametrize(
    "text", ["Auth: never log tokens", "mkdir -p build", "readUtf8Lines(path)", "The key is short."]
)
def test_ordinary_text_stays(text):
    assert redacted(text) == text


def test_a_revert_brings_back_no_password_and_no_ignored_file(repo):
    repo.write("app.py", 'DB_PASSWORD = "hunter"\nPOOL_SIZE = 12\n')
    repo.write("local.cfg", "client_name = acme_corporation\n")
    repo.commit("Add production settings")
    repo.git("revert", "-n", "HEAD")
    repo.write(".gitignore", "local.cfg\n")
    repo.commit(f'Revert "Add production settings"\n\nIt leaked {SECRET} to everybody.')
    repo.engram("learn")
    repo.engram("inbox", "accept", "--all")
    (text,) = map(bytes.decode, repo.files().values())
    assert "POOL_SIZE" in text and not any(word in text for word in ("hunter", "acme", SECRET))


def test_what_is_imported_from_an_ignored_folder_is_private(repo):
    repo.write(".gitignore", "notes/\n")
    repo.write("notes/0001-discount.md", "# Give Acme a discount\n\nStatus: accepted\n")
    repo.engram("import", "notes")
    assert repo.files() == {} and repo.search("Acme") == ["Give Acme a discount"]
