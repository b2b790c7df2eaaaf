name: skillguard

on:
  pull_request:
  merge_group:

permissions: {}

jobs:
  shard:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: skillguard
        uses: OWNER/skillguard@REV
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          fail-on-no-go: false
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: skillguard-shard-${{ matrix.shard }}
          path: ${{ steps.skillguard.outputs.report }}
          overwrite: true

  # Make this job the required check. It runs after a lost shard too, and then fails.
  skillguard:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write # for the comment
    steps:
      - continue-on-error: true
        uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: skillguard-shard-*
          path: ${{ runner.temp }}/shards
      - uses: OWNER/skillguard@REV
        with:
          reports: ${{ runner.temp }}/shards
