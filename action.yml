name: skillguard
description: The merge gate for agent skills and MCP tools, with a go/no-go comment on the pull request.
branding:
  icon: shield
  color: green

inputs:
  path:
    description: The folders or files to check, one on each line.
    default: .
  config:
    description: The settings file, if it is not skillguard.toml or pyproject.toml.
    default: ""
  profile:
    description: The client whose rules apply, as for --profile.
    default: ""
  strict:
    description: Whether missing evidence blocks too.
    default: "false"
  router:
    description: What decides whether a skill fires (auto, keyword, lexical or recorded).
    default: auto
  base:
    description: Only what is new since this revision blocks. "auto" takes it from the event; with "none", every error blocks.
    default: auto
  traces:
    description: Recorded agent runs, in place of those under evals/traces. One file or folder on each line.
    default: ""
  agents:
    description: The real clients to load the skills in (claude-code, codex, gemini, opencode, copilot, or all). They need no key.
    default: ""
  server-command:
    description: The command that starts an MCP server to test over stdio. It runs the checked code.
    default: ""
  server-url:
    description: The address of a running MCP server to test over streamable HTTP.
    default: ""
  shard:
    description: Do part I/N of the work, and only write its report.
    default: ""
  args:
    description: More flags for "skillguard check", quoted as in a shell.
    default: ""
  reports:
    description: Publish these saved JSON reports in place of checking. Files or folders, one on each line; shards are joined.
    default: ""
  comment:
    description: Whether to keep a comment on the pull request.
    default: "true"
  comment-id:
    description: A name that keeps this comment apart from another job's.
    default: ""
  template:
    description: A Jinja template for the comment and the job summary.
    default: ""
  fail-on-no-go:
    description: Whether NO-GO fails the step. A check that could not run always does.
    default: "true"
  token:
    description: The token that posts the comment and fetches the base.
    default: ${{ github.token }}
  json:
    description: Where to write the JSON report, if not in a temporary folder.
    default: ""
  sarif:
    description: Where to write a SARIF report.
    default: ""
  html:
    description: Where to write the HTML report.
    default: ""
  junit:
    description: Where to write a JUnit report.
    default: ""
  badge:
    description: Where to write an SVG badge.
    default: ""
  cache:
    description: Whether to keep the installs of skillguard and the clients in the Actions cache.
    default: "true"

outputs:
  verdict:
    description: go, no-go, or error when the check could not run.
    value: ${{ steps.check.outputs.verdict || 'error' }}
  errors:
    description: The number of errors that block.
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings that the base did not have.
    value: ${{ steps.check.outputs.warnings }}
  existing:
    description: The number of errors and warnings that the base or the baseline already had.
    value: ${{ steps.check.outputs.existing }}
  skills:
    description: The number of skills found.
    value: ${{ steps.check.outputs.skills }}
  base:
    description: The commit compared with, if any.
    value: ${{ steps.check.outputs.base }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}
  comment-url:
    description: The address of the comment, if one was posted.
    value: ${{ steps.check.outputs.comment-url }}

runs:
  using: composite
  steps:
    - name: Look for Python 3.11 or later
      id: python
      shell: bash
      run: |
        probe='import sys, ensurepip; assert sys.version_info >= (3, 11); print("path=" + sys.executable)'
        for name in python3 python; do
          if "$name" -I -c "$probe" >> "$GITHUB_OUTPUT" 2> /dev/null; then break; fi
        done

    - name: Get Python, leaving the job's own alone
      id: setup
      if: steps.python.outputs.path == ''
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.12"
        update-environment: false

    # That Python finds its own library only on GitHub's runners, unless it is told where to look.
    - name: Find its library
      id: libraries
      if: steps.python.outputs.path == ''
      shell: bash
      env:
        PYTHON: ${{ steps.setup.outputs.python-path }}
      run: echo "path=${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" >> "$GITHUB_OUTPUT"

    # The bootstrap steps run in the Action's folder, so no module of the checkout is imported.
    - name: Plan the install
      id: plan
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.path || steps.setup.outputs.python-path }}
        LIBRARIES: ${{ steps.libraries.outputs.path }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_AGENTS: ${{ inputs.agents }}
        INPUT_SERVER_COMMAND: ${{ inputs.server-command }}
        INPUT_SERVER_URL: ${{ inputs.server-url }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPORTS: ${{ inputs.reports }}
      run: |
        if [ -n "$LIBRARIES" ]; then export LD_LIBRARY_PATH=$LIBRARIES; fi
        cd "$GITHUB_ACTION_PATH" && "$PYTHON" -BES -m skillguard.github.bootstrap plan

    - name: Restore the install
      if: inputs.cache == 'true'
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.folder }}
        key: ${{ steps.plan.outputs.key }}

    - name: Install skillguard
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.path || steps.setup.outputs.python-path }}
        LIBRARIES: ${{ steps.libraries.outputs.path }}
        EXTRAS: ${{ steps.plan.outputs.extras }}
      run: |
        if [ -n "$LIBRARIES" ]; then export LD_LIBRARY_PATH=$LIBRARIES; fi
        cd "$GITHUB_ACTION_PATH" && "$PYTHON" -BES -m skillguard.github.bootstrap install

    # Saved now, before a server under test could change it, and whatever the verdict.
    - name: Save the install
      if: inputs.cache == 'true' && steps.install.outputs.fresh == 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.folder }}
        key: ${{ steps.plan.outputs.key }}

    - name: Restore the clients
      if: inputs.cache == 'true' && steps.plan.outputs.agents-key
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.agents-folder }}
        key: ${{ steps.plan.outputs.agents-key }}

    - name: Install the clients
      id: agents
      if: steps.plan.outputs.agents-key
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.path || steps.setup.outputs.python-path }}
        LIBRARIES: ${{ steps.libraries.outputs.path }}
        FOLDER: ${{ steps.plan.outputs.agents-folder }}
        INPUT_AGENTS: ${{ inputs.agents }}
      run: |
        if [ -n "$LIBRARIES" ]; then export LD_LIBRARY_PATH=$LIBRARIES; fi
        cd "$GITHUB_ACTION_PATH" && "$PYTHON" -BES -m skillguard.github.bootstrap agents

    - name: Save the clients
      if: inputs.cache == 'true' && steps.agents.outputs.fresh == 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.plan.outputs.agents-folder }}
        key: ${{ steps.plan.outputs.agents-key }}

    - name: Check and publish
      id: check
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        LIBRARIES: ${{ steps.libraries.outputs.path }}
        AGENT_PROGRAMS: ${{ steps.agents.outputs.programs }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PROFILE: ${{ inputs.profile }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ROUTER: ${{ inputs.router }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TRACES: ${{ inputs.traces }}
        INPUT_AGENTS: ${{ inputs.agents }}
        INPUT_SERVER_COMMAND: ${{ inputs.server-command }}
        INPUT_SERVER_URL: ${{ inputs.server-url }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_REPORTS: ${{ inputs.reports }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_ID: ${{ inputs.comment-id }}
        INPUT_TEMPLATE: ${{ inputs.template }}
        INPUT_FAIL_ON_NO_GO: ${{ inputs.fail-on-no-go }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_JSON: ${{ inputs.json }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_HTML: ${{ inputs.html }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_BADGE: ${{ inputs.badge }}
      run: |
        if [ -n "$LIBRARIES" ]; then export LD_LIBRARY_PATH=$LIBRARIES; fi
        "$PYTHON" -I -c 'import sys; from skillguard.cli.main import main; sys.exit(main())' action

    # A failed install, a killed process or a time-out must not leave an earlier GO standing.
    - name: Say that there is no verdict
      if: always() && steps.check.outputs.verdict == ''
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.path || steps.setup.outputs.python-path || 'python3' }}
        LIBRARIES: ${{ steps.libraries.outputs.path }}
        CAUSE: ${{ steps.plan.outputs.problem || steps.install.outputs.problem || steps.agents.outputs.problem }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_ID: ${{ inputs.comment-id }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        if [ -n "$LIBRARIES" ]; then export LD_LIBRARY_PATH=$LIBRARIES; fi
        cd "$GITHUB_ACTION_PATH" && "$PYTHON" -BES -m skillguard.github.bootstrap abandon
