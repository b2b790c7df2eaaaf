# Model-written and model-labelled, as an example.
version: 1
queries:
  # Incidents
  - query: Production is down, where do I start?
    should_trigger: true
    tags: [incident]
  - query: I just got paged for high latency on the API
    should_trigger: true
    tags: [incident]
  - query: Help me run this incident
    should_trigger: true
    tags: [incident]
  - query: We have an outage in the EU region
    should_trigger: true
    tags: [incident]
  - query: Is this a SEV1? Nobody can sign in
    should_trigger: true
    tags: [incident]
  - query: Draft the first status update for the checkout outage
    should_trigger: true
    tags: [incident]
  - query: I am on-call for the first time and the payments alert is firing
    should_trigger: true
    tags: [incident]
  - query: Open an incident, orders have stopped reaching the warehouse
    should_trigger: true
    tags: [incident]
  - query: Paged at 3am, the error rate is 40% and climbing
    should_trigger: true
    tags: [incident]
  - query: Customers report an outage but our dashboards are green
    should_trigger: true
    tags: [incident]
  - query: Who should lead this incident and who do we tell?
    should_trigger: true
    tags: [incident]
  - query: Should we roll back or fix forward? The incident started right after the deploy
    should_trigger: true
    tags: [incident]
  - query: Our payment supplier has an outage, what can we do on our side?
    should_trigger: true
    tags: [incident]
  - query: Declare a SEV1, we are losing writes
    should_trigger: true
    tags: [incident]
  - query: Keep a timeline for this incident while I investigate
    should_trigger: true
    tags: [incident]
  - query: The certificate expired and production is down
    should_trigger: true
    tags: [incident]
  - query: I was paged because the queue is two hours behind
    should_trigger: true
    tags: [incident]
  - query: Partial outage, search returns nothing for about a third of users
    should_trigger: true
    tags: [incident]
  - query: What severity is this incident if only exports fail?
    should_trigger: true
    tags: [incident]
  - query: The on-call engineer is not answering and the site is timing out
    should_trigger: true
    tags: [incident]
  - query: Every request returns error 503, this is a full outage
    should_trigger: true
    tags: [incident]
  - query: Can we close the incident? The graph has been flat for ten minutes
    should_trigger: true
    tags: [incident]
  - query: Support wants something to tell customers about the outage
    should_trigger: true
    tags: [incident]
  - query: Got paged twice in an hour for the same disk alert and now writes fail
    should_trigger: true
    tags: [incident]
  - query: We turned the flag off but the incident is not over
    should_trigger: true
    tags: [incident]
  - query: The database failed over and production is down for mobile users
    should_trigger: true
    tags: [incident]
  - query: Nobody can check out and I do not know why
    should_trigger: true
    tags: [incident]
  - query: The site has been crawling since the deploy ten minutes ago
    should_trigger: true
    tags: [incident]
  # Errors that are not incidents
  - query: Fix this TypeScript error about a missing property
    should_trigger: false
    tags: [near-miss]
  - query: What does the borrow checker error E0502 mean?
    should_trigger: false
    tags: [near-miss]
  - query: Improve the error message on the sign-up form
    should_trigger: false
    tags: [near-miss]
  - query: Add error handling to the upload function
    should_trigger: false
    tags: [near-miss]
  - query: My unit test fails with an AssertionError
    should_trigger: false
    tags: [near-miss]
  - query: How do I compute the standard error of the mean?
    should_trigger: false
    tags: [near-miss]
  - query: The linter reports an error on line 40
    should_trigger: false
    tags: [near-miss]
  - query: Design a friendly 404 error page
    should_trigger: false
    tags: [near-miss]
  - query: Why do I get a syntax error in this YAML file?
    should_trigger: false
    tags: [near-miss]
  # Other near misses
  - query: Write a Prometheus alert for disk usage
    should_trigger: false
    tags: [near-miss]
  - query: Build a latency dashboard in Grafana
    should_trigger: false
    tags: [near-miss]
  - query: Set up a public status page
    should_trigger: false
    tags: [near-miss]
  - query: Load-test the API before the sale
    should_trigger: false
    tags: [near-miss]
  - query: What availability target should we promise?
    should_trigger: false
    tags: [near-miss]
  - query: My laptop will not connect to the VPN
    should_trigger: false
    tags: [near-miss]
  - query: Triage the bug backlog for next sprint
    should_trigger: false
    tags: [near-miss]
  - query: The staging build is slow today
    should_trigger: false
    tags: [near-miss]
  - query: Scale the workers down at night to save money
    should_trigger: false
    tags: [near-miss]
  - query: Explain how a circuit breaker works
    should_trigger: false
    tags: [near-miss]
  # Other skills' work
  - query: Review this migration before I merge it
    should_trigger: false
    tags: [neighbour]
  - query: Is it safe to make orders.email NOT NULL?
    should_trigger: false
    tags: [neighbour]
  - query: Write the release notes for version 2.4
    should_trigger: false
    tags: [neighbour]
  - query: Turn these commits into a changelog
    should_trigger: false
    tags: [neighbour]
  - query: Which locks does this ALTER TABLE take?
    should_trigger: false
    tags: [neighbour]
  # Awkward input that should fire
  - query: "🔥🔥 OUTAGE 🔥🔥"
    should_trigger: true
    category: edge_case
  # Awkward input that should not
  - query: ""
    should_trigger: false
    category: edge_case
  - query: down
    should_trigger: false
    category: edge_case
