version: 1
cases:
  - name: a shipped order
    tool: get_order
    arguments: {order_id: A-1001}
    expect: {text: shipped}
    golden: golden/order.json
