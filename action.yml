name: engram
description: Check a change against the project's frozen rules, and show what it does to memory.
inputs:
  base:
    description: The commit to compare with. By default it is taken from the event.
    default: ""
  strict:
    description: Set to true to fail on any trigger that is no reminder.
    default: "false"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install engram
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"
    - name: Check
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        EVENT: ${{ github.event_name }}
        TARGET_BRANCH: ${{ github.event.pull_request.base.ref }}
        TARGET_COMMIT: ${{ github.event.pull_request.base.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
