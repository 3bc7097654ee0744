"""ShopHelp's tools as plain functions, which any framework can wrap in its own way."""

from agentlab.course import shop

INSTRUCTIONS = shop.INSTRUCTIONS


def get_order_status(order_id: str) -> str:
    """Find out where an order is now. Needs the order's ID."""
    return str(shop.get_order_status(order_id))


def get_refund_policy() -> str:
    """Read the shop's rules on returns and refunds."""
    return str(shop.get_refund_policy())


def issue_refund(order_id: str) -> str:
    """Pay a refund to the customer. Needs the order's ID."""
    order = shop.find_order(order_id)
    if order.status != "delivered" or (order.days or 0) > shop.REFUND_DAYS:
        raise ValueError(f"Order {order_id} cannot be refunded. No money was paid.")
    return f"Refunded {order.price} dollars for order {order_id}."


TOOLS = [get_order_status, get_refund_policy, issue_refund]
