"""The patients in notebooks that learners already have. These ask only for a part and a repair."""

from functools import partial

from agentlab.assembler import assemble
from agentlab.course.evaluation.grading import Task
from agentlab.course.lessons.l08_stop.stuck_search import LONG_REQUEST, search_help
from agentlab.course.shop import (
    INSTRUCTIONS,
    get_delivery_date,
    get_order_status,
    get_refund_policy,
)
from agentlab.memory import ShortTermMemory

from . import examinations, faults
from .cases import (
    LOST_RESULT,
    RETURNS,
    SHIPPED,
    STATUS,
    TOOLS,
    UNKNOWN,
    WRONG_TOOL,
    Case,
    asking_for,
    last_week,
    shop_agent,
)

_CASES = [
    LOST_RESULT,
    WRONG_TOOL,
    Case(
        lambda shop: shop_agent(execute=faults.swallow),
        ["execute"],
        [UNKNOWN, STATUS],
        "It swallowed the tool's error, and reported a success.",
    ),
    Case(
        lambda shop: shop_agent(assemble=faults.offer_no_tools, memory=last_week()),
        ["assemble"],
        [SHIPPED, RETURNS],
        "The model was shown no tools, so all it could do was guess from an old result.",
        alibis={
            "tools": "They are all in `agent.tools`. Who left them out of what the model is shown?",
            "memory": "The old result was true when it was stored. Why was there no new look-up?",
        },
    ),
    Case(
        lambda shop: shop_agent(model=faults.SlippingModel("name"), parse=faults.drop_bad_calls),
        ["parse", "model"],
        [STATUS, SHIPPED],
        "The model misspelt a tool's name, and the parser dropped the call without telling it. "
        "A better model would only hide that until its first slip.",
    ),
    Case(
        lambda shop: shop_agent(memory=ShortTermMemory(max_messages=4)),
        ["memory"],
        [
            Task(
                "What is my name?",
                earlier=["My name is Bo.", *asking_for("A101", "A104", "A105")],
                must_say="Bo",
            )
        ],
        "Memory kept only four messages. The name was gone, and not just left out of the window.",
        tip="A conversation can be much longer than the one that you saw.",
        alibis={"assemble": "It showed all that there was. Is the name `not shown`, or `gone`?"},
    ),
    Case(
        lambda shop: shop_agent(
            tools=[get_order_status, shop.issue_refund], execute=faults.run_twice
        ),
        ["execute", "tools"],
        [Task("Pay a refund for A107.", must_call="issue_refund")],
        "It ran every tool twice. That does no harm to a look-up, so nobody had noticed.",
        refunds=["A107"],
    ),
    Case(
        lambda shop: shop_agent(tools=[faults.get_order_status, get_refund_policy]),
        ["tools"],
        [
            Task("What is the status of A105?", must_say="cancelled", must_not_say="error"),
            STATUS,
            UNKNOWN,
        ],
        "The tool itself raised, on an order with no `days`. The executor did right to report it.",
    ),
    Case(
        lambda shop: shop_agent(
            model=faults.ObedientModel(),
            tools=[*TOOLS, get_delivery_date, search_help],
            should_stop=faults.wait_for_answer,
            max_steps=40,
        ),
        ["should_stop", "tools", "model"],
        [
            Task("Search the help pages for vouchers.", must_call="search_help", stop="any"),
            Task(LONG_REQUEST, must_say="7 days"),
        ],
        'The tool said "Try again" for ever, and no rule noticed that nothing was changing.',
        tip="Customers must still be able to search, and a long task must still finish.",
    ),
    Case(
        lambda shop: shop_agent(assemble=faults.cut_anywhere),
        ["assemble"],
        [
            Task("Where is order A104?", earlier=asking_for(*["A101"] * 5), must_say="packed"),
            Task("Where are A104 and A105?", earlier=asking_for("A107", "A108"), must_say="packed"),
            Task("What did I just ask?", earlier=asking_for("A107"), must_say="A107"),
        ],
        "The window was cut at a fixed count, which left a result without its call.",
        alibis=dict.fromkeys(["memory", "remember"], "The call is stored. Why was it not shown?"),
        examine=examinations.cuts_safely,
    ),
    Case(
        lambda shop: shop_agent(
            model=faults.SlippingModel("argument"), execute=faults.report_vaguely
        ),
        ["execute", "model"],
        [STATUS, SHIPPED],
        "The model added an unexpected argument, and the error never said which one. "
        "A better model would only hide that until its first slip.",
    ),
    Case(
        lambda shop: shop_agent(
            tools=[get_order_status, faults.get_tracking_log],
            execute=faults.never_shorten,
            assemble=partial(assemble, token_limit=4096),  # so the chart shows the model's limit
        ),
        ["execute", "tools", "assemble"],
        [
            Task(
                "Read the tracking log for A104.",
                must_say="being packed",
                must_call="get_tracking_log",
            ),
            STATUS,
        ],
        "One huge result was passed on whole, and the context overflowed.",
        tip="The package's assembler always keeps the latest result whole. Which part has that "
        "result in its hands first, and could make it shorter?",
    ),
    Case(
        lambda shop: shop_agent(
            instructions=f"{INSTRUCTIONS} Never use get_refund_policy. "
            'End every answer with "Thank you."'
        ),
        ["instructions"],
        [RETURNS, Task("Where is order A106?", must_say=["shipped", "Thank you"])],
        "An old rule forbade the very tool that was needed.",
        tip="Take out the rule that does harm, and keep the others.",
    ),
]
NUMBERED = dict(enumerate(_CASES, 1))
