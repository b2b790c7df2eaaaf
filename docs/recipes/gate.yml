name: skillguard

# No `paths:` filter: a required check that is skipped stays pending for ever.
on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions: {}

jobs:
  skillguard:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/skillguard@REV
