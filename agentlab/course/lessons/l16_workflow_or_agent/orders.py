"""One customer's orders, and the archive behind them. Written for the course by a model."""

from agentlab.course import shop
from agentlab.course.shop import Order
from agentlab.tools import tool

ORDERS = shop.ORDERS | {
    "A109": Order("rug", 60, "delivered", days=7),
    "A110": Order("toaster", 35, "delivered", days=9),
    "A111": Order("chair", 90, "delivered", days=5),
}

ARCHIVE = {
    "A101": "Paid 30 on 7 March. Promised for 11 March, and delivered that day. "
    "On 12 March we paid back 10 for a scratch on the lid.",
    "A102": "Paid 45 on 11 March. Promised for 14 March. It is on the van.",
    "A103": "Paid 80 on 26 February. Promised for 3 March, and delivered on 2 March.",
    "A104": "Paid 55 on 12 March at 09:14. Paid 55 on 12 March at 09:15. One backpack was "
    "ordered. Promised for 18 March.",
    "A105": "Paid 25 on 1 March. Cancelled on 2 March, as it was out of stock. "
    "Money was sent back: see payment P38.",
    "A106": "Paid 70 on 9 March. Promised for 16 March. The customer rang on 10 March: "
    "see ticket T14.",
    "A107": "Paid 15 on 5 March. Promised for 8 March, and delivered that day.",
    "A108": "Paid 40 on 8 February. Promised for 12 February, and delivered that day.",
    "A109": "Paid 60 on 2 March. Promised for 7 March, and delivered that day.",
    "A110": "Paid 35 on 1 March. Promised for 6 March, and delivered on 5 March.",
    "A111": "Paid 90 on 24 February. Promised for 3 March, and delivered on 9 March. "
    "See courier's report C52.",
    "C52": "Held at the depot until 6 March. First try on 7 March: nobody was at home. "
    "Second try on 9 March: delivered.",
    "P38": "18 dollars were sent to the customer's card on 3 March.",
    "T14": "We packed the wrong colour, and had to pack it again. Our staff promised "
    "12 dollars for the trouble. It has not been paid yet.",
}


@tool
def look_up(record_id: str) -> str:
    """Read one record by its ID: an order's history, a payment, a ticket or a courier's report."""
    if (key := record_id.strip().upper()) not in ARCHIVE:
        raise LookupError(f"There is no record {record_id}.")
    return f"Record {key}: {ARCHIVE[key]}"
