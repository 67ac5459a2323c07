#!/usr/bin/env bash
# Finds the base of the event's change, and checks it. action.yml sets the variables.
set -uo pipefail

commit_of() { git rev-parse -q --verify --end-of-options "$1^{commit}"; }

# These print the commit, fetching it if they can.
branch_tip() {
  [ -n "$1" ] || return
  git fetch -q --no-tags origin "+refs/heads/$1:refs/remotes/origin/$1" >&2
  commit_of "refs/remotes/origin/$1"
}
fetched() {
  [[ $1 =~ ^[0-9a-f]{40,64}$ && $1 =~ [^0] ]] || return
  commit_of "$1" || { git fetch -q --no-tags origin "$1" >&2 && commit_of "$1"; }
}

find_base() {
  if [ -n "${BASE:-}" ]; then
    commit_of "$BASE" || fetched "$BASE" || branch_tip "${BASE#origin/}"
    return
  fi
  case "${EVENT:-}" in
    # The tip and not the fork point, from which a rule frozen since would pass.
    pull_request*) branch_tip "${TARGET_BRANCH:-}" || fetched "${TARGET_COMMIT:-}" ;;
    merge_group) fetched "${QUEUE_BASE:-}" ;;
    # A new branch has no earlier commit, and a forced push may have lost it.
    push) fetched "${BEFORE:-}" || branch_tip "${DEFAULT_BRANCH:-}" ;;
    *) branch_tip "${DEFAULT_BRANCH:-}" ;;
  esac
}

if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
  git fetch -q --no-tags --unshallow origin "$(git rev-parse HEAD)"
fi
if ! base=$(find_base); then
  echo "::error::engram found no base to compare with. Give one as the input 'base'."
  exit 2
fi

status=0
# Its output quotes the branch's files, which must not be read as workflow commands.
engram validate 2>&1 | sed 's/^/engram: /; s/##\[/## [/g' || status=$?
options=(--base "$base" --format github)
[ "${STRICT:-}" != true ] || options+=(--strict)
engram check "${options[@]}" || status=$?
engram diff "$base...HEAD" --format markdown >>"${GITHUB_STEP_SUMMARY:-/dev/null}" || status=$?
exit "$status"
