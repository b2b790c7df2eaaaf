name: skillguard

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

jobs:
  skillguard:
    runs-on: ubuntu-latest
    permissions:
      actions: read # for code scanning in a private repository
      contents: read
      pull-requests: write # for the comment
      security-events: write # for code scanning
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: skillguard
        uses: OWNER/skillguard@REV
        with:
          sarif: ${{ runner.temp }}/skillguard.sarif
          html: ${{ runner.temp }}/skillguard.html
      - if: ${{ !cancelled() && steps.skillguard.outputs.report }}
        uses: github/codeql-action/upload-sarif@5595ccaf912efad79be6eef63a5619ff05969be3 # v4.37.6
        with:
          sarif_file: ${{ runner.temp }}/skillguard.sarif
          category: skillguard
      - if: ${{ !cancelled() && steps.skillguard.outputs.report }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: skillguard-html
          path: ${{ runner.temp }}/skillguard.html
