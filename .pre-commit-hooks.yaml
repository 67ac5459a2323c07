- id: engram-check
  name: engram check
  description: Stop a commit that breaks a frozen memory, or brings a duplicate id, a conflict or a secret.
  entry: engram check --pre-commit
  language: python
  require_serial: true
  # Otherwise pre-commit hides the warnings of a hook that passes.
  verbose: true
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
