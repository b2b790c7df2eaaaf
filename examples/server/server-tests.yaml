# From the examples folder: skillguard server test --server "python server/orders.py"
version: 1
files:
  ORDERS_SEED: seed.json
# The orders live in memory, so bad calls can harm nothing.
probe: [get_order, list_orders, cancel_order]
cases:
  - name: a shipped order
    tool: get_order
    arguments: {order_id: A-1001}
    golden: golden/shipped-order.json

  - name: one customer's pending orders
    tool: list_orders
    arguments: {customer_email: FIRST@example.com, status: pending}
    expect:
      structured: {total_count: 1, orders: [{order_id: A-1002}]}

  - name: a name in place of an email address
    tool: list_orders
    arguments: {customer_email: first}
    expect: {error: invalid, text: must contain '@'}

  - name: cancel a pending order
    tool: cancel_order
    arguments: {order_id: A-1003, reason: ordered twice}
    expect:
      structured: {status: cancelled, cancel_reason: ordered twice}

  - name: cancel a shipped order
    tool: cancel_order
    arguments: {order_id: A-1001, reason: too slow}
    expect: {error: true, text: already shipped}

  - name: cancel an unknown order
    tool: cancel_order
    arguments: {order_id: A-9999, reason: ordered twice}
    expect: {error: not-found, text: list_orders}
