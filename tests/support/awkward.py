"""Git settings that people really have, each of which changes what git prints or does."""

_SETTINGS = """
[color]
ui = always
grep = always
[commit]
gpgSign = true
[gpg]
program = "{signer}"
[log]
showSignature = true
showRoot = false
follow = true
diffMerges = combined
decorate = full
[i18n]
logOutputEncoding = ISO-8859-1
[submodule]
recurse = true
[clone]
defaultRemoteName = upstream
[core]
abbrev = 20
[diff]
renames = copies
renameLimit = 1
noprefix = true
[status]
showUntrackedFiles = no
"""
# Stands in for gpg, which would need a key and an agent.
_SIGNER = r"""#!/bin/sh
cat >/dev/null
case "$*" in
*--verify*)
    echo 'gpg: Good signature from "dev"' >&2
    printf '\n[GNUPG:] GOODSIG 0123456789ABCDEF dev\n' ;;
*)
    printf '\n[GNUPG:] SIG_CREATED D\n' >&2
    printf '%s\n' '-----BEGIN PGP SIGNATURE-----' '' 'c2lnbmVk' '-----END PGP SIGNATURE-----' ;;
esac
"""


def configure_awkwardly(home):
    signer = home / "signer"
    signer.write_text(_SIGNER)
    signer.chmod(0o755)
    with open(home / ".gitconfig", "a") as settings:
        settings.write(_SETTINGS.format(signer=signer.as_posix()))


def link_git_directory(repo):
    """As Android's `repo` tool lays out a checkout."""
    elsewhere = (repo.root / ".git").rename(repo.root.with_suffix(".git"))
    (repo.root / ".git").symlink_to(elsewhere)
