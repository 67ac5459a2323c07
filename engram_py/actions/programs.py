"""What is generally known about command-line programs."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WINDOWS_SHELLS = words("pwsh powershell cmd")
SHELLS = words("sh bash zsh dash ksh fish") | WINDOWS_SHELLS
CMDLET_VERBS = words("get set add new remove move copy rename clear out write invoke test push")
WINDOWS_ALIASES = words("del erase rd ri copy cpi move mi ren rni ni ac clc gci")
KNOWN_FOLDERS = {
    **dict.fromkeys(("HOME", "USERPROFILE", "HOMEPATH"), "~"),
    **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), "$TMPDIR"),
    **dict.fromkeys(("APPDATA", "LOCALAPPDATA", "ONEDRIVE"), "~/AppData"),
    **dict.fromkeys(("PROGRAMFILES", "PROGRAMDATA", "SYSTEMROOT", "WINDIR"), "C:/Windows"),
}
# If `find` has only these arguments, it selects every file.
FIND_EVERYTHING = words("-type f d -depth -mindepth -maxdepth -print -print0 -delete")

# A wrapper's words; then its options that take a value, and the operands before the command.
WRAPPERS: dict[str, tuple[str, int]] = {
    "sudo": ("-u -g -h -p -C -D --user --group", 0),
    "doas": ("-u", 0),
    "env": ("-u -C", 0),
    "time": ("-f -o", 0),
    "timeout": ("-s -k", 1),
    "nice": ("-n", 0),
    **dict.fromkeys(("nohup", "exec", "command", "builtin", "stdbuf", "bunx", "call"), ("", 0)),
    "watch": ("-n", 0),
    "xargs": ("-I -n -P -L -d -a -s", 0),
    "npx": ("-p --package", 0),
    "uvx": ("--from --with --python", 0),
    "uv run": ("--with --python -p --project --directory --extra --group --package", 0),
    "uv tool run": ("--from --with", 0),
    "pipx run": ("--spec", 0),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run"), ("", 0)),
    **dict.fromkeys(("npm exec", "pnpm exec", "pnpm dlx", "yarn dlx"), ("", 0)),
    "pixi run": ("-e", 0),
    "conda run": ("-n -p", 0),
    "bundle exec": ("", 0),
    "git submodule foreach": ("", 0),
    "dotenv": ("-e -f", 0),
}
CONTAINER_OPTIONS = """-e -u -w -v -p --env --user --workdir --env-file --name --network --volume
    --publish --mount --platform --entrypoint --gpus --restart"""
# These run their command on another machine or in a container.
REMOTE_WRAPPERS: dict[str, tuple[str, int]] = {
    "ssh": ("-i -p -l -o -F -J -L -R", 1),
    **dict.fromkeys(("docker exec", "podman exec"), (CONTAINER_OPTIONS, 1)),
    **dict.fromkeys(("docker compose exec", "docker compose run"), (CONTAINER_OPTIONS, 1)),
    **dict.fromkeys(("docker-compose exec", "docker-compose run"), (CONTAINER_OPTIONS, 1)),
}
# Options that may stand before a subcommand and take a value.
VALUED_OPTIONS = words(
    """-C -c -n -f -F -w -p -h -U -d -e --context --namespace --profile --region --project --filter
    --git-dir --work-tree --kubeconfig --cwd --prefix --workspace --dir --file --app --env --host"""
)

READERS = words(
    """ls ll dir cat bat head tail less more grep egrep fgrep rg ag ack fd find tree wc diff cmp
    file stat du df pwd cd pushd popd echo printf which whereis type man tldr date whoami id uname
    printenv ps top htop lsof sort uniq cut tr awk sed jq yq xxd hexdump od strings nl column tee
    basename dirname realpath readlink test [ [[ true false sleep for case export set unset source
    . open code dig nslookup ping cloc tokei sha256sum shasum md5sum mktemp mkdir touch nm objdump
    readelf size journalctl dmesg exit read get-content get-childitem select-string"""
)
CHECKERS = words(
    """ruff flake8 mypy pyright black isort bandit prettier tsc biome rustfmt gofmt goimports
    staticcheck rubocop shellcheck shfmt clang-format clang-tidy cppcheck checkstyle detekt
    pre-commit codespell vale sqlfluff semgrep"""
)
LOOKING_SUBCOMMANDS = words(
    """get describe list ls show status log logs diff view info inspect explain search history
    help version whoami top ps tree outdated why audit freeze validate verify lint fmt format
    check typecheck type-check clippy vet doctor doc docs cat echo tail"""
)
DESTROYING = words(
    """destroy delete drop purge terminate wipe erase truncate flush flushall flushdb rb deletion
    unpublish yank nuke dropdb dropuser"""
)
# These destroy only when they are used on something that holds state.
CLEARING = words("rm remove reset clean clear prune fresh")
# Tools whose first word names a service, such as `logs`, and whose verb comes last.
CLOUD_TOOLS = words("aws gcloud az oci doctl")
# Git subcommands that can do something which a memory warns against.
GIT_ACTING = words(
    """push pull merge rebase reset clean revert cherry-pick tag submodule subtree lfs config gc
    filter-branch filter-repo reflog update-ref rm mv clone checkout switch restore stash
    worktree apply am checkout-index read-tree"""
)
FILE_MOVERS = words("cp mv ln install rsync scp")
FILE_REMOVERS = words("rm rmdir unlink shred del rd remove-item rimraf")

PACKAGE_MANAGERS = words(
    """pip pipx uv pixi poetry pipenv pdm conda mamba micromamba npm pnpm yarn bun deno expo
    cargo go gem bundle composer dotnet nuget apt apt-get apk dnf yum brew choco winget snap helm
    flutter dart pod vcpkg conan mix swift ansible-galaxy"""
)
RUNNING = words("run exec x dlx")
ADDING = words("install add add-dependency i get require upgrade update up")
REMOVING = words("uninstall remove rm un purge autoremove")

SQL_CLIENTS = words(
    """psql pgcli mysql mariadb mycli sqlite3 sqlcmd sqlplus duckdb clickhouse clickhouse-client
    cockroach cqlsh snowsql snow bq trino spark-sql beeline usql mongo mongosh redis-cli
    valkey-cli invoke-sqlcmd"""
)
BUILD_OUTPUT = words(
    """build dist target out obj node_modules __pycache__ coverage htmlcov tmp temp venv
    deriveddata cache logs log"""
)
