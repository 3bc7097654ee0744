RIGHT = {
    "08-bill": ['tokens_paid = "12,255"'],
    "08-repeating": [
        """
def is_repeating(steps):
    def summary(step):
        return [str(c) + o.text for c, o in zip(step.decision.calls, step.observations)]
    return len(steps) > 2 and summary(steps[-1]) and all(
        summary(s) == summary(steps[-1]) for s in steps[-3:]
    )
"""
    ],
    "08-budget": [
        """
def my_over_budget(run, budget):
    for name, limit, used in [
        ("token", budget.tokens, run.usage.total_tokens),
        ("cost", budget.cost, budget.cost_of(run.usage)),
        ("time", budget.seconds, run.seconds),
    ]:
        if limit != None and not used < limit:
            return Stop(name + "_budget", "All gone.")
"""
    ],
    "08-stop": [
        """
def should_stop(run, budget):
    last = run.steps[-1]
    names = [c.name for c, o in zip(last.decision.calls, last.observations) if o.status == "ok"]
    if last.decision.answer:
        return Stop("answered")
    elif "hand_off" in names or failing_streak(run.steps) >= 3:
        return Stop("handoff", "Over to you.")
    stuck = repeating_streak(run.steps) >= 3
    return Stop("repeating", "Stuck.") if stuck else over_budget(run, budget)
"""
    ],
    "08-new-bill": ['tokens_paid_now = "\\u2248294"'],
    "08-enough": ['smallest_budget = "750"'],
}

WRONG = {
    "08-bill": [("= 12255", "= 2250", "paid so far"), ("= 12255", "= 12,255", "comma")],
    "08-repeating": [
        ("(call.name, call.arguments)", "call", "the ids"),
        ("(call.name, call.arguments)", "call.name", "arguments"),
        ("(calls, results)", "calls", "results too"),
        ("not calls", "False", "no calls"),
        ("in step.decision.calls]", "in step.decision.calls[:1]]", "every call"),
    ],
    "08-budget": [
        (">= budget.tokens", "> budget.tokens", "exactly reached"),
        ("budget.tokens is not None", "budget.tokens", "limit of 0"),
        ("run.usage.total_tokens", "run.steps[-1].usage.total_tokens", "whole run"),
    ],
    "08-stop": [
        ("answer is not None", "answer and not over_budget(run, budget)", "answer wins"),
        (" and not result.failed", "", "that failed"),
        ("failing_streak(recent) == PATIENCE", "False", "Three steps of errors"),
        ("return over_budget(run, budget)", "return None", "Last of all"),
    ],
    "08-new-bill": [("= 294", "= 225", "paid so far"), ("= 294", "= 12255", "paid so far")],
    "08-enough": [("= 750", "= 700", "no answer"), ("= 750", "= 1100", "notch")],
}
