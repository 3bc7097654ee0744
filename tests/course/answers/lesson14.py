def answer(number, part, repair):
    return f"blame_{number} = {part!r}\ndef repair_{number}(agent):\n    {repair}"


SIMULATED = "from agentlab import connect; agent.model = connect('simulated')"
RIGHT = {
    "14-01": [answer(1, "Remember", "agent.remember = lambda m, s: remember(m, s)")],
    "14-02": [
        answer(
            2,
            "tools",
            'agent.tools["order_info"].schema["description"] = "What it cost."\n'
            '    agent.tools["order_data"].schema["description"] = "Where it is."',
        )
    ],
    "14-03": [answer(3, "execute", "agent.execute = lambda c, t: execute(c, t)")],
    "14-04": [answer(4, "assemble", "agent.assemble = lambda *given: assemble(*given, 900)")],
    "14-05": [answer(5, "model", SIMULATED)],
    "14-06": [answer(6, "memory", "agent.memory.short_term.max_messages = 100")],
    "14-07": [answer(7, "execute", "agent.execute = lambda c, t: execute(c, t)")],
    "14-08": [answer(8, "tools", 'agent.tools["get_order_status"] = get_order_status')],
    "14-09": [
        answer(9, "tools", 'agent.tools = [t for n, t in agent.tools.items() if "_h" not in n]')
    ],
    "14-10": [answer(10, "assemble", "agent.assemble = lambda *given: assemble(*given, 300)")],
    "14-11": [answer(11, "model", SIMULATED)],
    "14-12": [
        answer(
            12,
            "tools",
            'log = agent.tools["get_tracking_log"]; whole = log.function\n'
            "    log.function = lambda order_id: whole(order_id)[:200]",
        )
    ],
    "14-13": [
        answer(13, "instructions", "agent.instructions = 'End every answer with \"Thank you\".'")
    ],
}

# For each patient: the part to blame, an innocent one, and a repair that cures nothing.
MISSES = {
    1: ("remember", "execute", "patient(1).remember"),
    2: ("tools", "model", "[get_order_status]"),
    3: ("execute", "tools", "patient(11).execute"),
    4: ("assemble", "memory", "patient(4).assemble"),
    5: ("parse", "execute", "patient(5).parse"),
    6: ("memory", "assemble", "ShortTermMemory(8)"),
    7: ("execute", "model", "patient(7).execute"),
    8: ("tools", "execute", "[get_refund_policy]"),
    9: ("should_stop", "execute", "lambda run, budget: None"),
    10: ("assemble", "remember", "lambda *given: assemble(*given, 1)"),
    11: ("execute", "parse", "patient(3).execute"),
    12: ("execute", "memory", "patient(12).execute"),
    13: ("instructions", "tools", '"Never call get_refund_policy."'),
}
WRONG = {
    f"14-{number:02}": [
        (f'= "{part}"', f'= "{innocent}"', "did its job"),
        (f"agent.{part} =", f"agent.{part} = {bad_repair}; _ =", "on a new request"),
        (f"agent.{part} =", f"agent.max_steps = 3; agent.{part} =", "nothing else"),
    ]
    for number, (part, innocent, bad_repair) in MISSES.items()
}

# Cures that do harm, and diagnoses that come close.
SHOWS_NO = "lambda *given: __import__('dataclasses').replace(assemble(*given), {})"
for name, old, new, advice in [
    ("14-04", "= assemble", f"= {SHOWS_NO.format('notes=[]')}", "worked before"),
    ("14-10", "= assemble", f"= {SHOWS_NO.format('instructions=str()')}", "worked before"),
    ("14-08", ", get_refund_policy]", "]", "worked before"),
    ("14-13", "agent.instructions =", 'agent.instructions = ""; _ =', "keep the others"),
    ("14-04", '= "assemble"', '= "tools"', "Who left them out"),
    ("14-12", "execute", "assemble", "A cure is possible there"),
]:
    WRONG[name].append((old, new, advice))
