# Model-written and model-labelled, as an example.
version: 1
queries:
  # Asked directly
  - query: Review this migration before I merge it
    should_trigger: true
    tags: [direct]
  - query: Is this migration safe to run on a table with 80 million rows?
    should_trigger: true
    tags: [direct]
  - query: Check db/migrate/20260302_add_status_to_orders.rb, it is my first Rails migration
    should_trigger: true
    tags: [direct]
  - query: Can you look over the Django migration that makemigrations generated?
    should_trigger: true
    tags: [direct]
  - query: Does this Flyway migration need a maintenance window?
    should_trigger: true
    tags: [direct]
  - query: Audit the Prisma migration in this pull request
    should_trigger: true
    tags: [direct]
  - query: Write the down migration for this and tell me what it cannot restore
    should_trigger: true
    tags: [direct]
  - query: Which locks does this ALTER TABLE take?
    should_trigger: true
    tags: [direct]
  - query: Will ALTER TABLE users ADD COLUMN plan text DEFAULT 'free' rewrite the table?
    should_trigger: true
    tags: [direct]
  - query: Review the schema change in this branch
    should_trigger: true
    tags: [direct]
  - query: Is this schema change backwards compatible with the release that is running now?
    should_trigger: true
    tags: [direct]
  - query: Look at the Alembic revision I just generated
    should_trigger: true
    tags: [direct]
  - query: Alembic autogenerate wants to recreate an enum, is that safe?
    should_trigger: true
    tags: [direct]
  - query: Should this be CREATE INDEX CONCURRENTLY?
    should_trigger: true
    tags: [direct]
  - query: How long will CREATE INDEX block writes on the events table?
    should_trigger: true
    tags: [direct]
  - query: Check my backfill script for the new currency column
    should_trigger: true
    tags: [direct]
  - query: What batch size should the backfill use?
    should_trigger: true
    tags: [direct]
  - query: Is it safe to make orders.email NOT NULL?
    should_trigger: true
    tags: [direct]
  - query: Review this DROP COLUMN for me
    should_trigger: true
    tags: [direct]
  - query: Do these two migrations have to run in a particular order?
    should_trigger: true
    tags: [direct]
  # In passing
  - query: got a migration here that scares me a bit, second pair of eyes?
    should_trigger: true
    tags: [conversational]
  - query: my teammate says this migration will lock everything up, is she right
    should_trigger: true
    tags: [conversational]
  - query: quick sanity check on a schema change please
    should_trigger: true
    tags: [conversational]
  - query: not sure if the backfill should live in the deploy or in a separate job
    should_trigger: true
    tags: [conversational]
  - query: can I just run alter table on prod at lunchtime
    should_trigger: true
    tags: [conversational]
  - query: CI is green but I don't trust this migration
    should_trigger: true
    tags: [conversational]
  - query: what could go wrong if I drop column legacy_id on Friday
    should_trigger: true
    tags: [conversational]
  - query: the DBA rejected my migration and I don't understand why
    should_trigger: true
    tags: [conversational]
  - query: is a not null constraint on a big table still a problem in Postgres 16
    should_trigger: true
    tags: [conversational]
  - query: never written an alembic downgrade, does mine look right
    should_trigger: true
    tags: [conversational]
  - query: do I need a lock timeout for a migration this small
    should_trigger: true
    tags: [conversational]
  - query: we forgot concurrently on a create index, how bad is that
    should_trigger: true
    tags: [conversational]
  - query: would you ship this migration?
    should_trigger: true
    tags: [conversational]
  - query: I squashed twelve migrations into one, did I lose anything
    should_trigger: true
    tags: [conversational]
  # With a story
  - query: We are splitting full_name into two columns and have to backfill 40 million rows without downtime
    should_trigger: true
    tags: [scenario]
  - query: The invoices id is about to overflow, so I wrote a migration to bigint. Please check the plan
    should_trigger: true
    tags: [scenario]
  - query: Our last schema change took checkout down for ten minutes. Make sure this one will not
    should_trigger: true
    tags: [scenario]
  - query: I am adding a foreign key from payments to orders in this migration and both tables are busy
    should_trigger: true
    tags: [scenario]
  - query: We deploy blue-green, and this migration renames a column that the old version still reads
    should_trigger: true
    tags: [scenario]
  - query: Staging ran the migration in two seconds, but production is 500 times larger
    should_trigger: true
    tags: [scenario]
  - query: I want a unique index on email, but there may be duplicates. Here is the migration
    should_trigger: true
    tags: [scenario]
  - query: The migration failed halfway and left an invalid index. Is it safe to run again?
    should_trigger: true
    tags: [scenario]
  - query: We are partitioning the audit log by month. Review the schema change and the cut-over
    should_trigger: true
    tags: [scenario]
  - query: Legal wants the birth date gone, so this pull request has a DROP COLUMN and a purge
    should_trigger: true
    tags: [scenario]
  - query: Replica lag reached an hour during the last backfill. Does this version throttle enough?
    should_trigger: true
    tags: [scenario]
  - query: Two branches each added an Alembic head and I merged them by hand
    should_trigger: true
    tags: [scenario]
  - query: The ORM emits ALTER TABLE to turn a varchar into text on our hottest table
    should_trigger: true
    tags: [scenario]
  - query: We added tenant_id as nullable last week and now want it NOT NULL
    should_trigger: true
    tags: [scenario]
  # Wanted, and in none of the words that the triggers use
  - query: Can I rename a column without breaking the running app?
    should_trigger: true
    tags: [indirect]
  - query: Will this DDL block writes?
    should_trigger: true
    tags: [indirect]
  - query: How do I add a foreign key to a huge table safely?
    should_trigger: true
    tags: [indirect]
  # Near misses
  - query: Plan our cloud migration from a data centre to AWS
    should_trigger: false
    tags: [near-miss]
  - query: Write a migration guide for version 3 of our SDK
    should_trigger: false
    tags: [near-miss]
  - query: When does the spring bird migration peak in Norway?
    should_trigger: false
    tags: [near-miss]
  - query: Our email migration to the new provider lost some calendars
    should_trigger: false
    tags: [near-miss]
  - query: Estimate the cost of a cloud migration for 200 virtual machines
    should_trigger: false
    tags: [near-miss]
  - query: Summarise the React 19 migration guide
    should_trigger: false
    tags: [near-miss]
  - query: Migrate this class component to hooks
    should_trigger: false
    tags: [near-miss]
  - query: Why is this SELECT so slow?
    should_trigger: false
    tags: [near-miss]
  - query: Explain this query plan
    should_trigger: false
    tags: [near-miss]
  - query: Design a schema for a library's loans
    should_trigger: false
    tags: [near-miss]
  - query: Validate this payload against the JSON schema
    should_trigger: false
    tags: [near-miss]
  - query: Write a query for monthly revenue by country
    should_trigger: false
    tags: [near-miss]
  - query: What is the difference between a B-tree and a GIN index?
    should_trigger: false
    tags: [near-miss]
  - query: Tune autovacuum for a table with heavy updates
    should_trigger: false
    tags: [near-miss]
  - query: Set up streaming replication for Postgres
    should_trigger: false
    tags: [near-miss]
  - query: Restore last night's database backup to staging
    should_trigger: false
    tags: [near-miss]
  - query: Add a column to this spreadsheet that totals each row
    should_trigger: false
    tags: [near-miss]
  - query: Make this HTML table sortable
    should_trigger: false
    tags: [near-miss]
  - query: Drop the rows with missing values from this dataframe
    should_trigger: false
    tags: [near-miss]
  - query: Create an index page for the documentation
    should_trigger: false
    tags: [near-miss]
  - query: Why is this variable null after the fetch?
    should_trigger: false
    tags: [near-miss]
  - query: How large should the connection pool be?
    should_trigger: false
    tags: [near-miss]
  - query: Seed the development database with fake customers
    should_trigger: false
    tags: [near-miss]
  - query: Choose between Postgres and DynamoDB for a shopping cart
    should_trigger: false
    tags: [near-miss]
  - query: We need to backfill the support role that opened last month
    should_trigger: false
    tags: [near-miss]
  # Other skills' work
  - query: Production is down and I was just paged
    should_trigger: false
    tags: [neighbour]
  - query: Draft a status update for the checkout outage
    should_trigger: false
    tags: [neighbour]
  - query: Is this a SEV1 or a SEV2?
    should_trigger: false
    tags: [neighbour]
  - query: Who is on-call this weekend?
    should_trigger: false
    tags: [neighbour]
  - query: Write the release notes for version 2.4
    should_trigger: false
    tags: [neighbour]
  - query: Turn these commits into a changelog
    should_trigger: false
    tags: [neighbour]
  - query: Which changes in this release are breaking?
    should_trigger: false
    tags: [neighbour]
  - query: Roll back the last deploy
    should_trigger: false
    tags: [neighbour]
  # Unrelated
  - query: Review this pull request for naming and style
    should_trigger: false
    tags: [unrelated]
  - query: Write unit tests for the price calculator
    should_trigger: false
    tags: [unrelated]
  - query: Why does my Docker build ignore the cache?
    should_trigger: false
    tags: [unrelated]
  - query: Convert this shell script to Python
    should_trigger: false
    tags: [unrelated]
  - query: Add dark mode to the settings page
    should_trigger: false
    tags: [unrelated]
  - query: Explain OAuth refresh tokens
    should_trigger: false
    tags: [unrelated]
  - query: Find the memory leak in this worker
    should_trigger: false
    tags: [unrelated]
  - query: Translate the onboarding email into Spanish
    should_trigger: false
    tags: [unrelated]
  - query: Rename this function everywhere
    should_trigger: false
    tags: [unrelated]
  - query: What does this regular expression match?
    should_trigger: false
    tags: [unrelated]
  - query: Set up a GitHub workflow that runs the linter
    should_trigger: false
    tags: [unrelated]
  - query: Suggest a name for our internal design system
    should_trigger: false
    tags: [unrelated]
  - query: Resolve the merge conflict in package-lock.json
    should_trigger: false
    tags: [unrelated]
  - query: Plot sign-ups by week
    should_trigger: false
    tags: [unrelated]
  # Awkward input that should fire
  - query: MIGRATION OK???
    should_trigger: true
    category: edge_case
  - query: "🙏 alter table on a 2 TB table, yes or no"
    should_trigger: true
    category: edge_case
  - query: Bitte prüfe diese Migration auf Sperren
    should_trigger: true
    category: edge_case
  # Awkward input that should not
  - query: ""
    should_trigger: false
    category: edge_case
  - query: table
    should_trigger: false
    category: edge_case
  - query: "🐘🐘🐘"
    should_trigger: false
    category: edge_case
