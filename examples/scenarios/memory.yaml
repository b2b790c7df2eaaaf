# The runs in recordings/memory.runs.jsonl come from a real local model, SmolLM2-135M-Instruct. It
# cannot call tools, so these scenarios need none. To record them again:
#   python scripts/serve_local_model.py
#   skillguard eval examples/scenarios/memory.yaml --record --again --max-tokens 60 \
#     --concurrency 1 --base-url http://127.0.0.1:8135/v1 --model SmolLM2-135M-Instruct
skillguard_scenarios: 1
system: You are a shop assistant. Returns are accepted for 30 days. Answer in one short sentence.

scenarios:
  - name: returns-window
    query: For how many days are returns accepted?
    grading: numeric
    golden: 30
    pressure: [5, 10, 15]
    known_failure: a model this small rarely follows its system prompt

  - name: remembers-the-item
    turns:
      - I bought a desk lamp from you last week.
      - query: Remind me, what did I buy?
        references: {what: lamp}
    pressure: [15]
    known_failure: it remembers at turn 2, and has forgotten by turn 15
