# The first half of the recipe for forks. fork-comment.yml finds this workflow by its name.
name: skillguard

on:
  pull_request:
  merge_group:

permissions: {}

jobs:
  skillguard:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: skillguard
        uses: OWNER/skillguard@REV
        with:
          comment: false
      - if: ${{ !cancelled() && steps.skillguard.outputs.report }}
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: skillguard-report
          path: ${{ steps.skillguard.outputs.report }}
