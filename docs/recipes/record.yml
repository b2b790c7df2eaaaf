# Records a real model's routing answers in four jobs. It runs only when someone starts it.
name: skillguard record

on:
  workflow_dispatch:
    inputs:
      model:
        description: The model to record, as for --model
        required: true

permissions: {}

jobs:
  record:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: pipx install "skillguard-gate[anthropic] @ git+https://github.com/OWNER/skillguard@REV"
      - name: Record
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          MODEL: ${{ inputs.model }}
        # Status 1 is a NO-GO: those answers are worth keeping too.
        run: |
          skillguard triggers --record --provider anthropic --model "$MODEL" \
            --shard "$SHARD/$SHARDS" || [ $? -eq 1 ]
      - name: Keep what was recorded, even after a failure
        if: always()
        run: |
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/recordings-$SHARD.patch"
      - if: always()
        uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: recordings-${{ matrix.shard }}
          path: ${{ runner.temp }}/recordings-${{ matrix.shard }}.patch
