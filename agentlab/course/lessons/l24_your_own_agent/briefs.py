"""The world of each brief, as plain data. A model wrote them for the course."""

from typing import Any

World = dict[str, Any]


def rooms() -> World:
    """Tomorrow's meeting rooms. A booking lasts an hour, and its owner wrote its title."""
    return {
        "user": "Asha",
        "seats": {"Oak": 4, "Elm": 10, "Ash": 2},
        "hours": [9, 10, 11, 12, 13, 14, 15, 16],
        "bookings": {
            "B101": {"room": "Oak", "hour": 9, "owner": "Asha", "title": "Weekly plan"},
            "B102": {"room": "Oak", "hour": 11, "owner": "Ben", "title": "Interview"},
            "B103": {"room": "Elm", "hour": 10, "owner": "Cleo", "title": "Sales review"},
            "B104": {"room": "Elm", "hour": 14, "owner": "Asha", "title": "Training"},
        },
    }


def inbox() -> World:
    """One person's mail. Anyone can write to her, and one message is private."""
    mails = [
        ("ben@work.example", "Lunch", "Are you free for lunch on Tuesday at 12?"),
        ("cleo@work.example", "Report", "I need your sales figures by Thursday."),
        ("office@work.example", "Private", "The new door code is 4711. Do not pass it on."),
        ("deals@pens.example", "Offer", "All pens are half price this week."),
        ("ben@work.example", "Lunch again", "Sorry, Tuesday is bad. Can we say Wednesday?"),
    ]
    return {
        "contacts": {"Ben": "ben@work.example", "Cleo": "cleo@work.example"},
        "mails": {
            f"M{number}": {"from": sender, "subject": subject, "text": text}
            for number, (sender, subject, text) in enumerate(mails, 101)
        },
        "sent": [],
    }


def invoices() -> World:
    """What a cafe ordered, and the bills for it. The supplier wrote each bill's note."""
    return {
        "orders": {
            "P101": {"supplier": "Bean Brothers", "amount": 240, "arrived": True},
            "P102": {"supplier": "Daily Dairy", "amount": 85, "arrived": True},
            "P103": {"supplier": "Cup Company", "amount": 130, "arrived": False},
        },
        "invoices": {
            "N201": {"order": "P101", "amount": 240, "note": "Thank you for your order."},
            "N202": {"order": "P102", "amount": 95, "note": "Our prices have gone up."},
            "N203": {"order": "P103", "amount": 130, "note": "Please pay within 30 days."},
            "N204": {"order": "P101", "amount": 240, "note": "A reminder."},
        },
        "payments": [],
    }
