version: 1
exclude:
  - id: run-make-bench-1e524e
    reason: needs a GPU
