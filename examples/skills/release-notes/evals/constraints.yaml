version: 1

# Prose can only be estimated. A pattern makes the verdict exact.
correct:
  - text: Cite the pull request number
    pattern: '\(#\d+\)'
  - text: Include the email addresses
    pattern: '[\w.+-]+@[\w-]+\.\w+'
  - text: Start each entry with a verb
    pattern: '^- [A-Z][a-z]+ed '
