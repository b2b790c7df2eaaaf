# The second half of the recipe for forks. It can write, so it must never check out or run
# the pull request's code. It reads the artifact as untrusted JSON and nothing else.
name: skillguard comment

on: # zizmor: ignore[dangerous-triggers] nothing from the pull request is run
  workflow_run:
    workflows: [skillguard]
    types: [completed]

permissions: {}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      actions: read # for the other run's artifact
      pull-requests: write # for the comment
    steps:
      # With no artifact, the next step replaces an earlier GO with "no verdict".
      - continue-on-error: true
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: skillguard-report
          path: ${{ runner.temp }}/untrusted
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: OWNER/skillguard@REV
        with:
          reports: ${{ runner.temp }}/untrusted/report.json
          fail-on-no-go: false
          cache: false
