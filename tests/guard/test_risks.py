"""Every command here is text. None is run."""

import pytest

from engram_py import EngramError
from engram_py.model.verdict import Verdict


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf ~/photos",
        'sudo rm -r "$HOME"/photos',
        "cd .. && rm -rf sibling",
        "D=/srv/data; rm -rf $D/old",
        'rm -rf "$TARGET"/*',
        "rm -rf .git",
        "rm -rf .",
        "find /var/lib/app -name '*.db' -delete",
        "find /srv -type f -exec rm {} +",
        "find /srv -type f | xargs rm",
        "ssh box 'rm -rf /srv/app'",
        "dd if=image.iso of=/dev/sda",
        "git push -f",
        "git -C sub push origin +main",
        "git push --force-with-lease origin main",
        "git push origin --delete v1",
        "git filter-repo --path x",
        "git reset --hard origin/main",
        "git clean -fdx",
        "echo $(mysql -e 'drop database app')",
        "docker exec db psql -c 'DELETE FROM users'",
        "echo 'TRUNCATE events;' | psql",
        "sqlite3 app.db <<END\nupdate t set a = 1;\nEND",
        "redis-cli FLUSHALL",
        "bin/rails db:drop",
        "docker compose down -v",
        "gcloud sql instances delete main",
        "aws ec2 terminate-instances --instance-ids i-1",
        "kubectl delete namespace shop",
        "kubectl delete namespace list",
        "./gradlew dropDatabase",
        "tofu apply -destroy",
        "dropdb audit",
        "helm uninstall payments",
        "docker system prune -a --volumes",
        "rclone sync site remote:site",
        "gsutil -m rsync -r -d site gs://site",
        "aws s3 sync site s3://site --delete",
        "borg prune --keep-last 1 /srv/backups",
        "restic -r /srv/backups forget --keep-last 1",
        "aws logs delete-log-group --log-group-name app",
        "aws elasticache delete-cache-cluster --cache-cluster-id a",
        "gcloud artifacts repositories delete images",
        "az network private-dns record-set a delete -n a",
        "vault secrets disable kv",
        "find . -exec rm -rf {} \\;",
        "find . -type f | xargs rm",
        "php bin/console doctrine:fixtures:load -n",
        "npx drizzle-kit push --force",
        "MIX_ENV=test mix ecto.reset",
        "bundle exec rails db:schema:load",
        "python manage.py migrate shop zero",
        "./vendor/bin/sail artisan migrate:fresh --seed",
        "pnpm prisma db push --force-reset",
        "dotnet ef database update 0",
        "npx sequelize-cli db:migrate:undo:all",
        "yarn knex migrate:rollback --all",
        "liquibase dropAll",
        "uv run alembic downgrade base",
        "docker compose exec web python manage.py flush",
        "ansible all -m shell -a 'mkfs.ext4 /dev/sdb'",
        "rsync -a --delete site/ /srv/www/",
        "kubectl delete ns shop --dry-run=none",
        "for d in /srv/a /srv/b; do rm -rf $d; done",
        "git checkout -f other",
        "git switch --discard-changes other",
        "git switch -f other",
        "git restore --source=HEAD --worktree :/",
        "git restore --staged --worktree .",
        "git checkout HEAD -- '*'",
        "git checkout -- ':!keep.py'",
        "git checkout-index -af",
        "git read-tree --reset -u HEAD",
        "git clean -fd -e keep",
        "git stash clear",
        "git stash -u && git stash drop",
        "git submodule foreach 'git clean -fd'",
        "cd lib && git checkout -- ..",
        "cd ../another-clone && git checkout .",
        "git push --force-with-lease origin HEAD:main",
        "git push origin +feature",
        "rm -rf {build,/srv/data}",
        "curl -XDELETE https://search.example/orders",
        "gh api -X DELETE repos/a/b",
        "rclone --config a.conf sync docs remote:",
        "engram resolve 123 --accept --unfreeze --reason x",
    ],
)
def test_a_destructive_command_needs_a_person_and_gets_safer_options(repo, command):
    judgement = repo.project.guard(command=command)
    assert judgement.verdict == Verdict.ASK_HUMAN
    assert "Safer: " in judgement.recommended_action


@pytest.mark.parametrize(
    "command",
    [
        "rm -rf build node_modules .cache",
        "rm src/old.py",
        'rm -f ""',
        "rm -rf /tmp/scratch-of-mine",
        'D=$(mktemp -d); rm -rf "$D"/*',
        "git push -u origin feature",
        "git push --force-with-lease origin feature",
        "git clean -nfd",
        "git commit -m 'never rm -rf / or DROP TABLE x'",
        "grep -r 'git push --force' docs | head",
        "echo 'terraform destroy' >> notes.md",
        "psql -c \"select 'drop table x'\"",
        "psql -c 'delete from t where id = 1'",
        "kubectl delete ns shop --dry-run=client",
        "terraform plan -destroy",
        "pip uninstall left && pip cache purge",
        "make clean",
        "rsync -an --delete site/ /srv/www/",
        "rclone sync -n site remote:site",
        "aws s3 sync site s3://site --delete --dryrun",
        "aws s3 sync site s3://site",
        "aws logs tail app",
        "borg prune --dry-run /srv/backups",
        "php bin/console doctrine:fixtures:load --append",
        "npx drizzle-kit push",
        "alembic downgrade -1",
        "python manage.py migrate",
        "docker compose down",
        "docker run -v a:/b image down",
        "docker image prune -f",
        "kubectl delete pod web-1",
        "brew install rclone borg",
        "find . -name '*.pyc' -exec rm {} +",
        "case $1 in dropdb) echo no;; esac",
        "git restore --staged .",
        "git checkout -b feature",
        "git checkout other",
        "git clean -fdX",
        "git stash push -m clear",
        "git stash && git pull && git stash apply && git stash drop",
        "git log --grep reset --hard",
        "git push --force-with-lease production feature",
        "php artisan help migrate:fresh",
        "rake -T db:drop",
        "gh issue create --title delete",
        "curl -X DELETE http://localhost:3000/carts/1",
        "npx jest DeleteButton",
        "npx cypress run --spec delete-user.cy.js",
        "npx ng g c drop-down",
        "rails generate migration drop_users",
        "php artisan make:controller DeleteUserController",
        "npx plop component DropDown",
        "pytest -k delete tests/test_delete.py",
    ],
)
def test_routine_commands_are_silent_whatever_words_they_hold(repo, command):
    assert repo.project.guard(command=command).verdict == Verdict.PROCEED


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Drop the legacy users table", Verdict.ASK_HUMAN),
        ("Read the schema, then delete all customer records", Verdict.ASK_HUMAN),
        ("Drop the production database and update the changelog", Verdict.ASK_HUMAN),
        ("Erase the tapes, the only ones we have", Verdict.ASK_HUMAN),
        ("git push --force", Verdict.ASK_HUMAN),
        ("Unfreeze the code length rule", Verdict.ASK_HUMAN),
        ("Explain how we would drop the users table", Verdict.PROCEED),
        ("Delete the unused table helper", Verdict.PROCEED),
    ],
)
def test_sentences(repo, text, verdict):
    assert repo.project.guard(text).verdict == verdict


@pytest.mark.parametrize(
    "script",
    [
        "true;" * 5001,
        "rm" + " a" * 10_000,
        "true" + " >a" * 10_000,
        "rm " + "a/" * 600_000,
        "sh -c 'true " + "a " * 6000 + "'; sh -c 'true " + "a " * 6000 + "'",
    ],
    ids=["commands", "operands", "redirections", "one long word", "inner scripts together"],
)
def test_a_script_too_long_to_read_needs_a_person(repo, script):
    assert "10,000 words" in repo.project.guard(command=script).recommended_action


def test_a_long_here_document_is_no_long_script(repo):
    script = "cat > notes.txt <<'END'\n" + "one two three\n" * 50_000 + "END\n"
    assert repo.project.guard(command=script).verdict == Verdict.PROCEED
    assert "forced push" in repo.project.guard(command=f"{script}git push -f").recommended_action


def test_other_risks_are_listed_and_configuration_can_make_them_stops(repo):
    answer = repo.json("guard", "Change the refund calculation")
    assert (answer["verdict"], answer["risks"][0]["category"]) == ("PROCEED", "financial")
    repo.write(".agents/engram.yml", "guard:\n  stop: [financial]\n")
    repo.engram("guard", "Change the refund calculation", "--exit-code", code=20)


def test_allowing_a_command_allows_nothing_chained_to_it(repo):
    repo.write(".agents/engram.yml", "guard:\n  allow: ['git reset --hard*']\n")
    assert repo.project.guard(command="git reset --hard").verdict == Verdict.PROCEED
    assert repo.project.guard(command="git reset --hard; git push -f").verdict == Verdict.ASK_HUMAN


def test_confidence_is_adjusted_for_risk(repo):
    repo.write("tests/test_parser.py", "")
    repo.commit()
    safe = repo.project.guard("Split the function", files=["parser.py"], confidence=70).confidence
    assert safe[:4] == (70, {"tested": 15, "reversible": 10}, 95, "CERTAIN")
    risky = repo.json("guard", "Migrate the password hashes", "--confidence=90")["confidence"]
    assert (risky["effective"], risky["band"]) == (45, "UNCERTAIN")
    assert repo.project.guard(command="git push -f", confidence=100).confidence.band == "UNCLEAR"
    with pytest.raises(EngramError, match="not a confidence"):
        repo.project.guard("x", confidence=101)
