# What release 0.1.0 offered. Later releases may only add to it.
commands:
  ? ''
  : --help --version -h
  check: --assume-loaded --base --config --fail-under --format --help --ignore --no-baseline --no-cache
    --output --probe --profile --queries --replay-on-server --router --select --server --server-env
    --server-header --server-timeout --server-url --shard --strict --system-prompt --template --traces
    --verbose -h -o -v
  lint: --base --config --diff --fix --format --help --ignore --no-baseline --no-cache --output --profile
    --queries --router --select --shard --strict --template --verbose -h -o -v
  triggers: --accept --base --base-url --call-timeout --command --concurrency --config --dry-run --format
    --help --ignore --max-calls --model --no-baseline --no-cache --output --profile --provider --queries
    --record --router --runs --select --shard --skills-folder --strict --suggest --template --verbose
    -h -o -v
  route: --base --config --format --help --ignore --no-baseline --no-cache --output --profile --queries
    --router --select --shard --strict --template --verbose -h -o -v
  outputs: --base --base-url --call-timeout --command --concurrency --config --dry-run --format --help
    --ignore --max-calls --model --no-baseline --no-cache --output --profile --prompt --provider --queries
    --record --responses --router --runs --select --shard --strict --template --traces --verbose -h
    -o -v
  coverage: --assume-loaded --base --base-url --call-timeout --command --concurrency --config --dry-run
    --fail-under --format --help --ignore --max-calls --model --no-baseline --no-cache --output --profile
    --provider --queries --record --router --runs --select --shard --strict --template --traces --verbose
    --write-evals -h -o -v
  log: --dir --help --list --print-hooks -h
  scrub: --config --force --help --output --remove --skills -h -o
  tools: --base --base-url --call-timeout --command --concurrency --config --dry-run --format --help
    --ignore --max-calls --model --no-baseline --no-cache --output --profile --provider --queries
    --record --router --runs --select --shard --strict --system-prompt --template --verbose -h -o
    -v
  errors: --base --config --format --help --ignore --no-baseline --no-cache --output --profile --queries
    --router --select --shard --strict --template --verbose -h -o -v
  server: --help -h
  server snapshot: --base --config --format --help --ignore --no-baseline --no-cache --output --profile
    --queries --router --select --server --server-env --server-header --server-timeout --server-url
    --shard --strict --template --update --verbose -h -o -v
  server test: --base --config --format --help --ignore --no-baseline --no-cache --output --probe
    --profile --queries --router --select --server --server-env --server-header --server-timeout --server-url
    --shard --strict --template --update --verbose -h -o -v
  eval: --again --base --base-url --call-timeout --command --concurrency --config --dry-run --format
    --help --ignore --max-calls --max-tokens --model --no-baseline --no-cache --output --profile --provider
    --queries --record --router --runs --scenario --select --server --server-env --server-header --server-timeout
    --server-url --shard --strict --template --verbose --without-skill -h -o -v
  criteria: --help -h
  criteria generate: --again --base --base-url --call-timeout --changed --command --concurrency --config
    --dry-run --embedding-model --format --help --ignore --max-calls --max-tokens --model --no-baseline
    --no-cache --output --persona --profile --prompt --provider --queries --record --regenerate --requirement
    --router --search --select --shard --strict --tag --template --top --type --uncovered --verbose
    -h -o -v
  criteria lint: --base --config --format --help --ignore --no-baseline --no-cache --output --profile
    --queries --router --select --shard --strict --template --verbose -h -o -v
  criteria trace: --base --config --format --help --ignore --no-baseline --no-cache --output --profile
    --queries --router --select --shard --strict --template --verbose -h -o -v
  criteria export: --config --drafts --help --output --to -h -o
  init: --dry-run --help --log --only --rev --skip --source -h
  baseline: --config --help --prune --strict -h
  rules: --format --help -h
  explain: --help -h
  comment: --commit --dry-run --help --id --pr --repo --root --template -h
  merge: --format --help --output --template --verbose -h -o -v
  action: --help -h
rules: accidental-shell-command allowed-tools-unrestricted behaviour-regressed body-empty body-near-duplicate
  body-too-long changed-coverage-low constraint-entry-stale constraint-violated coverage-lost coverage-low
  coverage-recording-stale credential-committed criteria-coverage criteria-few-negatives criterion-duplicate
  criterion-incomplete criterion-orphan criterion-placeholder criterion-several-actions criterion-source-changed
  criterion-unknown criterion-unobservable-then criterion-untested criterion-vague-given description-broadened
  description-no-purpose description-no-when description-over-broad description-vague-limit descriptions-overlap
  download-piped-to-shell duplicate-key duplicate-name edge-case-crash edge-case-unstable error-incomplete
  error-leak error-masked error-raw-exception evals-below-gate exclusion-removed fence-unclosed field-missing
  field-too-long field-type file-encoding file-invalid file-name-case frontmatter-missing frontmatter-not-first
  gate-weakened generic-phrase gherkin-syntax hidden-instruction invisible-character link-broken listing-over-budget
  name-format name-mismatch name-reserved not-tested output-empty output-essential-section-missing
  output-generic-phrase output-must-do-missed output-must-not-broken output-recording-stale output-section-missing
  output-sentinel output-too-few parameter-count parameter-default-unstated parameter-effect-unstated
  parameter-required-undeclared parameter-unexplained parameter-untyped path-case path-missing prompt-ambiguous-precedence
  prompt-contradiction prompt-mismatched-assumption prompt-partial-overlap prompt-restates-tool prompt-unknown-tool
  queries-contested queries-pasted queries-removed queries-stolen query-conflict query-duplicate query-file-orphaned
  query-format-unknown query-placeholder query-set-empty query-set-one-sided query-set-small query-unlabelled
  query-unstable recording-ignored reference-too-deep regression-hidden related-skill-missing requirement-without-criteria
  response-field-cryptic response-inconsistent response-schema-missing response-unbounded router-few-examples
  router-metadata-missing router-metadata-value router-too-small routing-evidence-weakened routing-regressed
  scenario-failed scenario-known-failure scenario-result-changed scenario-stale server-accepts-invalid
  server-breaking-change server-case-failed server-drift server-error-as-success server-fault server-golden
  server-listing server-missing-text server-output-schema server-path-coverage server-stdout-junk
  skill-denied skill-harms skill-not-routable skill-too-deep stub-sentinel suppression-invalid symlinked-skill-file
  tag-in-description tool-count tool-definitions-not-found tool-description-regressed tool-description-smell
  tool-name-duplicate tool-name-invalid tool-not-static tool-overlap tool-schema-invalid tool-token-budget
  trace-incomplete trace-outdated trace-without-skill trigger-cancelled trigger-count trigger-duplicate
  trigger-fpr trigger-generic trigger-precision trigger-recall trigger-recall-target trigger-recording-stale
  unknown-field unused-suppression uses-dropped value-cut-by-comment yaml-invalid
hooks: skillguard skillguard-frontmatter skillguard-triggers skillguard-phrases skillguard-descriptions
  skillguard-errors skillguard-criteria
inputs: path config profile strict router base traces server-command server-url shard args reports
  comment comment-id template fail-on-no-go token json sarif html junit badge cache
outputs: verdict errors warnings existing skills base report comment-url
