"""What `skillguard test` does before it reports: plan, draft, run and judge."""
