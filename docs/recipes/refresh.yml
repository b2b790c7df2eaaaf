# Runs every task again each week, in four jobs, and opens a pull request with the recordings.
# Models and clients change under a skill that does not. Leave out --again to run only what is stale.
name: skillguard refresh

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions: {}

jobs:
  test:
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
      - name: Install skillguard, the agent and the sandbox
        run: | # zizmor: ignore[adhoc-packages] the newest client is what is being tested
          pipx install "skillguard-gate @ git+https://github.com/OWNER/skillguard@REV"
          npm install --global @anthropic-ai/claude-code
          sudo apt-get update && sudo apt-get install --yes bubblewrap
          # Ubuntu 24.04 otherwise refuses the namespaces that the sandbox is made of.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Test
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        # Status 1 is a NO-GO: those runs are worth keeping too.
        run: |
          skillguard test --agent claude-code --again --max-cost 20 \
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

  # Apart from the jobs above, so that no agent runs beside a token that can write.
  propose:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: write
      pull-requests: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: pipx install "skillguard-gate @ git+https://github.com/OWNER/skillguard@REV"
      - name: Open a pull request
        # One that this token opens starts no workflow, so the verdict goes in its description.
        run: |
          gh run download "$GITHUB_RUN_ID" --pattern "recordings-*" --dir "$RUNNER_TEMP/patches"
          git apply --index --allow-empty "$RUNNER_TEMP"/patches/*/*.patch
          if git diff --cached --quiet; then exit 0; fi
          skillguard check --base HEAD --format markdown --output "$RUNNER_TEMP/verdict.md" \
            || [ $? -eq 1 ]
          git switch --create "skillguard-refresh-$GITHUB_RUN_ID"
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "Refresh the recorded task runs"
          gh auth setup-git
          git push --set-upstream origin HEAD
          gh pr create --title "Refresh the recorded task runs" --body-file "$RUNNER_TEMP/verdict.md"
