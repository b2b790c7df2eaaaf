# verbose: pre-commit hides a passing hook's output, and warnings must reach the user.
# always_run: deleted files are never passed, and a deletion can break a skill.
# types: the default leaves out symbolic links.
- id: skillguard
  name: skillguard
  description: Every static check, on skills, MCP tools and acceptance criteria.
  entry: skillguard-hook all
  language: python
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-frontmatter
  name: skillguard frontmatter
  description: Whether each skill will load in its client.
  entry: skillguard-hook frontmatter
  language: python
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-triggers
  name: skillguard triggers
  description: Keyword trigger lists and labelled query files.
  entry: skillguard-hook triggers
  language: python
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-plugins
  name: skillguard plugins
  description: Plugin manifests, marketplaces, hooks, MCP settings, commands and subagents.
  entry: skillguard-hook plugins
  language: python
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-scripts
  name: skillguard scripts
  description: Bundled scripts, and the documented commands that call them.
  entry: skillguard-hook scripts
  language: python
  types: []
  types_or: [file, symlink]
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-phrases
  name: skillguard phrases
  description: Stub sentinels and generic workflow phrases.
  entry: skillguard-hook phrases
  language: python
  files: '(?i)(^|/)skill\.md$'
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-descriptions
  name: skillguard descriptions
  description: The descriptions of skills and MCP tools.
  entry: skillguard-hook descriptions
  language: python
  files: '(?i)(^|/)skill\.md$|\.(json|ya?ml|py|[cm]?[jt]sx?)$'
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-errors
  name: skillguard error messages
  description: The error messages of tool handlers and skills' scripts.
  entry: skillguard-hook errors
  language: python
  files: '(?i)\.(py|[cm]?[jt]sx?|sh|bash)$'
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
- id: skillguard-criteria
  name: skillguard criteria
  description: Acceptance criteria and Gherkin features.
  entry: skillguard-hook criteria
  language: python
  files: '(?i)\.(feature|ya?ml|json)$'
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
