version: 1
queries:
  - {query: "merge these two PDF files", should_trigger: true}
  - {query: "split this PDF into pages", should_trigger: true}
  - {query: "rotate the scanned pages", should_trigger: true}
  - {query: "why is this Postgres query slow", should_trigger: false}
  - {query: "sign my visa form", should_trigger: false}
  - {query: "book a table for two", should_trigger: false}
