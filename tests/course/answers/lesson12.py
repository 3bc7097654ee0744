ANOTHER_TRACKER = """
def make_tracker(model, folder):
    ledger, notes = folder / "ledger.txt", LongTermMemory(folder / "prefs.json")
    ledger.touch()
    def add_expense(amount: float, category: str):
        "Log what was spent."
        assert amount > 0, "It must be above 0."
        ledger.write_text(ledger.read_text("utf-8") + f"{amount} ")
        return "Logged."
    def get_total():
        "The total so far."
        total = round(sum(map(float, ledger.read_text("utf-8").split())), 2)
        return {"total": total, "currency": notes.recall("currency")}
    def save_note(topic, text):
        "Keep a note."
        notes.remember(topic, text)
    return Agent(model=model, tools=[save_note, get_total, add_expense], memory=notes)
"""
RIGHT = {name: [ANOTHER_TRACKER] for name in ("12-today", "12-tomorrow", "12-careful")}

WRONG = {
    "12-today": [
        ("money that the user spent on something", "it", "`spent`"),
        ("[*expenses, ", "[", "Both expenses"),
        (", save_note]", "]", "no tool named"),
        ("        if amount <= 0:", "        while True: pass\n        if 0:", "never ends"),
    ],
    "12-tomorrow": [
        ('LongTermMemory(folder / "expenses.json")', "notes", "apart from the notes"),
        ("memory=notes,", "", "`memory=`"),
        ("notes.recall('currency') or ", "", "saved currency"),
    ],
    "12-careful": [("<= 0", "< 0", "not above 0"), (":.2f", "", "two decimal")],
}
