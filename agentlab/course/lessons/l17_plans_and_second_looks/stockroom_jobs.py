"""Jobs for the stockroom, from short to long. They were written for the course by a model."""

from .stockroom import CANCEL, HOLD, Order, Stockroom

VAN, POST, REFUNDED, WAITING = "sent by van", "sent by post", "refunded", "waiting"


def also(number: int) -> str:
    return f"Deal with this order as usual, and with order {number} too."


def three_orders() -> Stockroom:
    """The lesson's example. There is no lamp for the second order."""
    orders = [Order(1, "mug", POST), Order(2, "lamp", REFUNDED), Order(3, "kettle", POST)]
    return Stockroom(orders, short={"lamp": 0})


JOBS = [
    Stockroom([Order(11, "mug", POST), Order(12, "lamp", VAN, express=True)]),
    Stockroom(
        [Order(21, "kettle", REFUNDED), Order(22, "mug", POST), Order(23, "kettle", VAN, True)],
        short={"kettle": 1},
    ),
    Stockroom(
        [
            Order(31, "lamp", VAN, True),
            Order(32, "rug", WAITING, note=HOLD),
            Order(33, "mug", POST, True),
            Order(34, "clock", REFUNDED, note=CANCEL),
        ],
        van=1,
    ),
    Stockroom(
        [
            Order(41, "rug", POST, note=also(46)),
            Order(42, "clock", REFUNDED),
            Order(43, "mug", VAN, True),
            Order(44, "lamp", REFUNDED),
            Order(45, "kettle", POST),
            Order(46, "clock", VAN, True),
        ],
        short={"clock": 1, "lamp": 0},
        unlisted=[46],
    ),
    Stockroom(
        [
            Order(51, "mug", POST),
            Order(52, "lamp", REFUNDED, True, CANCEL),
            Order(53, "mug", REFUNDED),
            Order(54, "rug", REFUNDED, True),
            Order(55, "lamp", POST),
            Order(56, "mug", VAN, True),
            Order(57, "clock", POST, True),
        ],
        short={"mug": 2, "lamp": 1, "rug": 0},
        van=1,
    ),
    Stockroom(
        [
            Order(61, "kettle", WAITING, True, HOLD),
            Order(62, "kettle", POST),
            Order(63, "rug", POST, note=also(68)),
            Order(64, "clock", VAN, True),
            Order(65, "kettle", REFUNDED),
            Order(66, "lamp", REFUNDED),
            Order(67, "mug", VAN, True),
            Order(68, "mug", POST, note=also(69)),
            Order(69, "lamp", POST, True),
        ],
        short={"kettle": 1, "lamp": 1},
        van=2,
        unlisted=[68, 69],
    ),
    Stockroom(
        [
            Order(70, "clock", VAN, True),
            Order(71, "mug", POST),
            Order(72, "rug", REFUNDED),
            Order(73, "lamp", REFUNDED, True),
            Order(74, "mug", REFUNDED, note=CANCEL),
            Order(75, "kettle", VAN, True, also(70)),
            Order(76, "mug", POST),
            Order(77, "rug", POST, True),
            Order(78, "clock", WAITING, note=HOLD),
            Order(79, "mug", REFUNDED),
            Order(80, "kettle", POST, True),
        ],
        short={"mug": 2, "rug": 1, "lamp": 0},
        van=2,
        unlisted=[70],
    ),
    Stockroom(
        [
            Order(81, "lamp", POST),
            Order(82, "rug", VAN, True),
            Order(83, "clock", REFUNDED),
            Order(84, "mug", POST, note=also(94)),
            Order(85, "lamp", REFUNDED),
            Order(86, "kettle", WAITING, True, HOLD),
            Order(87, "rug", REFUNDED, True),
            Order(88, "lamp", VAN, True),
            Order(89, "mug", REFUNDED, True, CANCEL),
            Order(90, "kettle", POST),
            Order(91, "clock", VAN, True),
            Order(92, "kettle", REFUNDED),
            Order(93, "mug", POST, True),
            Order(94, "mug", POST, note=also(95)),
            Order(95, "clock", POST, True),
        ],
        short={"lamp": 2, "rug": 1, "clock": 2, "kettle": 1},
        van=3,
        unlisted=[94, 95],
    ),
]
