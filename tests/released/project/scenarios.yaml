skillguard_scenarios: 1
tools: tools.json
scenarios:
  - name: find an order
    query: Where is order A-1001?
    calls: [{tool: get_order, arguments: {order_id: A-1001}}]
    answer: shipped
    expectations: [Names the order]
