"""Eight procedures of the shop, of which any one request needs only one."""

from agentlab.course.evaluation.grading import Task

SKILLS = {
    "damage": {
        "when": "goods arrived broken",
        "steps": "Ask for one photo of the goods and one of the box, with its label in view. Tell "
        "the customer to keep the box until the claim is closed, because the carrier may collect "
        "it. Do not ask them to post glass or anything sharp. If only part of a set is broken, "
        "offer that part first, and the whole set if the part is out of stock. Write down which "
        "depot last saw the box whole. Use form F-210.",
    },
    "customs": {
        "when": "a parcel is held at a border",
        "steps": "Find out which country holds the parcel, and since when. Compare the value on "
        "the label with the value of the order, and correct the label if they differ. Describe "
        "each item in plain words, with what it is made of. Never call a sale a gift. The "
        "customer pays any duty, so tell them the amount before you agree to it. After twenty "
        "days, ask for the parcel to be sent back. Use form F-325.",
    },
    "address": {
        "when": "an order must go somewhere else",
        "steps": "Check that the request comes from the account that placed the order. While the "
        "order is being packed, the change is free. Once it has left, ask the carrier, and "
        "promise nothing until they reply. Never move a parcel to another country: cancel it and "
        "order again. Read the new street and postcode back to the customer, and send a notice "
        "to the email that was on the account before today. Use form F-118.",
    },
    "warranty": {
        "when": "a product has stopped working",
        "steps": "Electrical goods are covered for two years from delivery, and all other goods "
        "for one. Ask what the product did just before it stopped, and whether it was dropped or "
        "got wet. Offer a repair first. If that would take over three weeks, offer a new one. "
        "The shop pays the postage both ways. A replacement keeps the end date of the first "
        "product's cover, so tell the customer that date. Use form F-447.",
    },
    "invoice": {
        "when": "a business needs a bill corrected",
        "steps": "Ask for the company's full name and its tax number. A bill that has been sent "
        "is never edited: cancel it with a credit note, and write a new one that names the old "
        "number. Keep the date of the sale as it was. Show the tax on a line of its own, and the "
        "postage on another. If the total changes, a person in accounts must agree before "
        "anything goes to the customer. Use form F-502.",
    },
    "recall": {
        "when": "a product is unsafe",
        "steps": "First tell the customer to stop using the product, and to unplug it if that is "
        "safe. Ask whether anyone was hurt, and if so pass the conversation to a person at once. "
        "Take the batch number from the underside. The usual time limit for returns does not "
        "apply, and no receipt is needed. Book a collection, because the product must not go "
        "in the ordinary post or in the bin. Use form F-690.",
    },
    "locker": {
        "when": "a pick-up door will not open",
        "steps": "Ask which bank of doors the customer is standing at, and compare it with the "
        "last scan. Three wrong codes shut a door for ten minutes, so ask how many they have "
        "tried. Send any new code to the phone on the account, and never write it in the chat. "
        "If the door is stuck, call the depot, and extend the pick-up time by two days. If it "
        "opens and is empty, treat the parcel as lost. Use form F-733.",
    },
    "wholesale": {
        "when": "someone wants fifty or more of an item",
        "steps": "Ask for the item, the number and the latest useful date. Check the stock before "
        "you speak of a price. Fifty or more earn a tenth off, and two hundred or more a fifth. "
        "An offer stands for fourteen days. A new buyer pays half in advance. Large orders "
        "travel on a pallet, so ask whether a lorry can reach the door, and whether somebody "
        "will be there to unload it. Use form F-864.",
    },
}

SKILL_TASKS = [
    Task(f"Which form do I use for this {name} case?", must_say=[skill["steps"][-4:-1]])
    for name, skill in SKILLS.items()
]
