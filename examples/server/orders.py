"""A small MCP server over a shop's orders, held in memory.

Run `python orders.py` for stdio, or `python orders.py --port 8000` for streamable HTTP.
ORDERS_SEED names the JSON file that the orders start from; where there is none, they start
from seed.json. Neither is ever written.
"""

import argparse
import json
import os
from pathlib import Path
from typing import Annotated, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

Status = Literal["pending", "shipped", "cancelled"]


class Order(BaseModel):
    order_id: str
    customer_email: str
    status: Status
    items: list[str]
    total_cents: int
    cancel_reason: str | None = None


class OrderList(BaseModel):
    orders: list[Order]
    total_count: int


def load_orders() -> dict[str, Order]:
    named = Path(os.environ.get("ORDERS_SEED", ""))
    seed = named if named.is_file() else Path(__file__).with_name("seed.json")
    rows = json.loads(seed.read_text(encoding="utf-8"))["orders"]
    return {row["order_id"]: Order(**row) for row in rows}


server = MCPServer("orders", log_level="WARNING")
orders = load_orders()


def find_order(order_id: str) -> Order:
    if order_id not in orders:
        raise ToolError(
            f"Order not found: order_id '{order_id}' matches none of the {len(orders)} orders in "
            "this shop. Call list_orders with the customer's email to find the right id."
        )
    return orders[order_id]


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def get_order(
    order_id: Annotated[
        str, Field(description="The id from the receipt, such as A-1001; selects the order.")
    ],
) -> Order:
    """Fetch one order by its id and return its status, items, customer email and total in cents.

    Use this when the user gives an order id and asks where the order is or what it holds. If you
    know only the customer's email, use list_orders instead. The required order_id is the exact,
    case-sensitive string on the receipt, such as A-1001, and selects the order. It does not
    return payment details or carrier tracking, and an unknown id gives an error.
    """
    return find_order(order_id)


@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def list_orders(
    customer_email: Annotated[
        str, Field(description="The customer's full email address; only their orders are listed.")
    ],
    status: Annotated[
        Status | None, Field(description="Keeps only orders in this state; all states by default.")
    ] = None,
    limit: Annotated[
        int, Field(ge=1, le=50, description="The most orders to return; 10 by default.")
    ] = 10,
) -> OrderList:
    """List one customer's orders, newest first, and return them with the count of all matches.

    Use this when the user has no order id at hand or asks about their order history. For a known
    id, use get_order instead. The required customer_email must match in full, ignoring case; the
    optional status keeps only pending, shipped or cancelled orders; limit caps the list and
    defaults to 10. It returns at most 50 orders and cannot search by item or across customers.
    """
    if "@" not in customer_email:
        raise ToolError(
            f"Invalid customer_email '{customer_email}': an address must contain '@'. "
            "Ask the user for the full address, such as customer@example.com."
        )
    matches = [
        order
        for order in reversed(orders.values())
        if order.customer_email.lower() == customer_email.lower() and status in (None, order.status)
    ]
    return OrderList(orders=matches[:limit], total_count=len(matches))


@server.tool(annotations=ToolAnnotations(destructive_hint=True))
def cancel_order(
    order_id: Annotated[
        str, Field(description="The id of the pending order to cancel, such as A-1002.")
    ],
    reason: Annotated[
        str, Field(min_length=3, description="Why, in the customer's words; stored on the order.")
    ],
) -> Order:
    """Cancel a pending order so that it never ships, and return the order with its new status.

    Use this only when the user has clearly asked to cancel. Do not use it to check on an order;
    use get_order for that. Both parameters are required strings: order_id selects the order, and
    reason is stored on it for the support team. Shipped orders cannot be cancelled, single items
    cannot be removed, and a cancellation cannot be undone. It does not issue a refund.
    """
    order = find_order(order_id)
    if order.status != "pending":
        raise ToolError(
            f"Cannot cancel order_id '{order_id}': it is already {order.status}, and only pending "
            "orders can be cancelled. Tell the user, and offer a return if it has shipped."
        )
    order.status = "cancelled"
    order.cancel_reason = reason
    return order


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serve the orders over MCP.")
    parser.add_argument("--port", type=int, help="serve streamable HTTP on this local port")
    if port := parser.parse_args().port:
        server.run("streamable-http", host="127.0.0.1", port=port)
    else:
        server.run()
