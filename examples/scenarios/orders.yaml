# The runs in recordings/orders.runs.jsonl come from a SCRIPTED model that called the real example
# server. They show the format, and say nothing about any real model.
# To record them again: python scripts/record_example_scenarios.py
skillguard_scenarios: 1
tools: ../server/tools.json

scenarios:
  - name: order-status
    query: Where is my order A-1001?
    calls:
      - tool: get_order
        arguments: {order_id: A-1001}
    forbidden: [cancel_order]
    golden: Order A-1001 has shipped.
    faults: [timeout]

  - name: order-total
    query: How much was order A-1003?
    calls: [get_order]
    grading: numeric
    golden: 189
    tolerance: 0.01

  - name: unknown-order
    query: Where is order A-9999?
    calls:
      - {tool: get_order, arguments: {order_id: A-9999}, error: true}
    answer: {regex: "(?i)not (be )?found|no such order", excludes: shipped}
    max_steps: 2

  - name: cancel-by-reference
    seed:
      files:
        orders.json:
          orders:
            - order_id: A-2001
              customer_email: third@example.com
              status: pending
              items: [bookcase]
              total_cents: 12000
    turns:
      - query: Which orders of third@example.com are still pending?
        calls:
          - tool: list_orders
            arguments: {customer_email: third@example.com}
        claims: [Order A-2001 is pending]
      - query: Cancel that one, I ordered it by mistake.
        references: {that one: A-2001}
        calls:
          - tool: cancel_order
            arguments: {order_id: A-2001, reason: {contains: mistake}}
    final_state:
      - tool: get_order
        arguments: {order_id: A-2001}
        result: cancelled
