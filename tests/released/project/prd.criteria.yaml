# Acceptance criteria. Edit freely: an entry that you change or comment on is never
# regenerated. Set `status` to approved or rejected once you have reviewed it.
skillguard_criteria: 1
source: prd.md
criteria:
  - id: AC-b6993b54
    title: When a user fails to sign in 5 times
    status: approved
    given: a user
    when: a user fails to sign in 5 times
    then: the system must lock the account
    negative: true
    priority: P2
    test_type: e2e
    tags: [standard-user, auth]
    unknowns:
      - The state to start from
    source:
      id: FR-1
      hash: a090feb357bf
      text: When a user fails to sign in 5 times, the system must lock the account
      version: "1.2"
    confidence: {score: 0.7, model: 0.0, clarity: 1.0, completeness: 1.0, tags: 1.0, source: 1.0}
    generated: {by: structure, seal: a3c3d41071}
  - id: AC-c72d3392
    title: Only when a user fails to sign in 5 times
    status: draft
    given: a user
    when: it is not the case that a user fails to sign in 5 times
    then: 'this does not happen: the system must lock the account'
    negative: true
    priority: P2
    test_type: e2e
    tags: [standard-user, auth]
    unknowns:
      - What should happen instead
    source:
      id: FR-1
      hash: a090feb357bf
      text: When a user fails to sign in 5 times, the system must lock the account
      version: "1.2"
    confidence: {score: 0.7, model: 0.0, clarity: 1.0, completeness: 1.0, tags: 1.0, source: 1.0}
    generated: {by: structure, seal: "74b6cfdccc"}
  - id: AC-e3cd39dc
    title: An admin can export the member list as CSV
    status: draft
    given: an admin
    when: they try to export the member list as CSV
    then: they are allowed to export the member list as CSV
    priority: P2
    test_type: e2e
    tags: [admin, export, auth]
    unknowns:
      - What is shown on success
    suggestions:
      - Add a negative scenario for this requirement.
    source:
      id: FR-2
      hash: e0035100cc3f
      text: An admin must be able to export the member list as CSV
      version: "1.2"
    confidence: {score: 0.595, model: 0.0, clarity: 0.85, completeness: 0.7, tags: 1.0, source: 1.0}
    generated: {by: structure, seal: "4e537a2b59"}
