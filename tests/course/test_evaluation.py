import io
from collections import Counter
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient

from agentlab import Agent, ModelError, Reply, ToolCall, debug
from agentlab.course.evaluation import Task, evaluate, grade, read_tasks, scoreboard
from agentlab.course.evaluation.grading import says
from agentlab.course.ladder.tasks import REPORTED, TASKS, TUNING
from agentlab.course.shop import find_order_id
from agentlab.models.scripted import ScriptedModel
from agentlab.records import Usage

STATUS, DATE, FIND = "get_order_status", "get_delivery_date", "find_order_by_item"
POLICY = ToolCall("get_refund_policy")


def call(name, value):
    parameter = {FIND: "item", "calculate": "expression"}.get(name, "order_id")
    return ToolCall(name, {parameter: value})


def scripted(*replies, **parts):
    replies = [Reply(calls=[r]) if isinstance(r, ToolCall) else r for r in replies]
    return lambda shop: Agent(model=ScriptedModel(*replies), tools=shop.tools, **parts)


def result(task, *replies, **parts):
    return evaluate(scripted(*replies, **parts), [task], progress=False).iloc[0]


@pytest.mark.parametrize(
    ("answer", "phrase", "expected"),
    [
        ("It is OUT  for\ndelivery.", "out for delivery", True),
        ("That makes $5,769.00.", "5769", True),
        ("15769, 5769.5 or 0.5769", "5769", False),
        ("It costs 100.0", "100", True),
        ("In **two** days", "2 days", True),
        ("In 12 days", "2 days", False),
        ("You can’t.", "cannot", True),
        ("It hasn't yet been shipped.", "shipped", False),
        ("Not shipped on Monday, but shipped now.", "shipped", True),
        ("This is it", "hi", False),
        ("Which order?", "?", True),
        ("A101 is lost", "A101 ... lost", True),
        ("The lost one is A102, and A101 is here", "A101 ... lost", False),
        ("anything", "(.*)", False),
    ],
)
def test_a_phrase_is_found_by_its_words(answer, phrase, expected):
    assert says(answer, phrase) == expected


def test_each_fault_has_a_reason():
    task = Task(
        "Hi",
        must_say="red|crimson",
        must_not_say="green|blue",
        must_call=STATUS,
        must_not_call=DATE,
    )
    assert grade(task, result(task, call(DATE, "A101"), "Blue.").run) == [
        'did not say "red"',
        'said "blue"',
        f"did not call {STATUS}",
        f"called {DATE}",
    ]


def test_the_stop_reason_counts():
    task = Task("Hi", must_say="hello")
    assert result(task, POLICY, max_steps=1).why == "ended as step_budget, not answered"
    assert result(Task("Hi", stop="step_budget"), POLICY, max_steps=1).passed


def test_a_call_that_failed_ran_and_one_that_was_rejected_did_not():
    task = Task("Hi", must_not_call=STATUS)
    assert not result(task, call(STATUS, "Z1"), "Done.").passed
    assert result(task, ToolCall(STATUS, "{broken"), "Done.").passed


def test_each_task_gets_a_fresh_agent_and_shop():
    shops = []

    def make_agent(shop):
        shops.append(shop)
        model = ScriptedModel(Reply(calls=[call("issue_refund", "A101")]), "Done.")
        return Agent(model=model, tools=[shop.issue_refund])

    table = evaluate(make_agent, [Task("Refund A101")] * 2, progress=False)
    assert [shop.refunds for shop in shops] == [["A101"], ["A101"]]
    assert list(table) == ["request", "kind", "passed", "why", "steps", "tokens", "run"]
    assert list(table.steps) == [2, 2]


def test_earlier_requests_are_remembered_and_not_graded():
    row = result(Task("And then?", earlier="First", must_not_say="early"), "Early.", "Late.")
    assert row.passed
    assert [m.text for m in row.run.steps[0].context.messages] == ["First", "Early.", "And then?"]


def test_a_part_that_raises_fails_only_its_task():
    def model(context):
        if (text := context.messages[-1].text) == "down":
            raise ModelError("The server is down.")
        return Reply(str(1 / int(text)))

    tasks = [Task("0"), Task("1", earlier="down"), Task("1")]
    table = evaluate(lambda shop: Agent(model=model), tasks, progress=False)
    assert list(table.passed) == [False, False, True]
    assert "model part failed. ZeroDivisionError" in table.why[0]
    assert table.why[1] == "model_error: The server is down."


def test_a_run_in_the_table_prints_whole_and_opens_in_the_debugger():
    table = evaluate(scripted("<script>"), [Task("<b>Hi</b>")], progress=False)
    assert "<script" not in table.to_html() and "<b>" not in table.to_html()
    run = table.run[0]
    assert str(run).endswith("Answer:  <script>") and debug(run).runs == [run]


def test_no_tasks_give_an_empty_table():
    assert evaluate(scripted(), [], progress=False).passed.sum() == 0


def test_slips_are_explained():
    with pytest.raises(TypeError, match="fresh agent"):
        evaluate(Agent(model=ScriptedModel()), TASKS)
    with pytest.raises(TypeError, match="must return an Agent"):
        evaluate(lambda shop: None, TASKS, progress=False)
    with pytest.raises(TypeError, match="like Task"):
        evaluate(scripted(), ["Hello"])
    with pytest.raises(ValueError, match="blank"):
        Task(" ")


def test_the_bar_can_be_switched_off(capsys):
    evaluate(scripted("Hi"), [Task("Hi")])
    assert "1/1" in capsys.readouterr().err
    evaluate(scripted("Hi"), [Task("Hi")], progress=False)
    assert capsys.readouterr() == ("", "")


def test_a_notebook_keeps_no_clock_and_no_stream_from_the_bar():
    code = (
        "from agentlab import Agent, Reply\n"
        "from agentlab.course.evaluation import Task, evaluate\n"
        "table = evaluate(lambda _: Agent(model=lambda _: Reply('Hi')), [Task('Hi')] * 3)"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    (output,) = NotebookClient(notebook, kernel_name="python3").execute().cells[0].outputs
    assert output.data == {"text/plain": "Tasks given to the agent: 3"}


def test_tasks_come_from_a_spreadsheet():
    sheet = pd.read_csv(
        io.StringIO(
            " Request ,KIND,Must say,must-not-call ,Stop,\n"
            "What is 6*7?, sums ,42,a; b|c,,\n"
            ",,,,,\n"
            "Hello,,,, Handoff,\n"
            "Half of 5?,,2.5,,,\n"
        )
    )
    assert read_tasks(sheet) == [
        Task("What is 6*7?", "sums", must_say=["42"], must_not_call=["a", "b|c"]),
        Task("Hello", stop="handoff"),
        Task("Half of 5?", must_say=["2.5"]),
    ]
    with pytest.warns(UserWarning, match="not a tool"):
        assert list(evaluate(scripted("42"), sheet, progress=False).passed) == [True, False, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("request,expected\nHi,x", "Unknown column 'expected'. The columns are: request, kind"),
        ("kind\nsums", "need a column named request"),
        ("request,kind\n,sums", "index 0 has no request"),
        ("request,Request \nHi,Ho", "both named request"),
        ("request,must_say\nHi,hello,\nBye,bye,", "Pass the file's path"),
        ("request,must_say\nHi, you,hello\nWho is it?,me", "Pass the file's path"),
    ],
)
def test_a_bad_spreadsheet_is_explained(text, message):
    with pytest.raises(ValueError, match=message):
        read_tasks(pd.read_csv(io.StringIO(text)))


def test_a_table_may_have_labels_of_its_own():
    sheet = pd.DataFrame({"request": ["Hi", "Ho"]}, index=["first", "second"])
    assert read_tasks(sheet) == [Task("Hi"), Task("Ho")]


SHEET = 'request,must_say,must_not_call\n"Fees, café?",None,"a, b"\nCode?,007,\n'


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SHEET, "utf-8"),
        (f"Here you are:\n```csv\n{SHEET}```\nAnything else?", "utf-8"),
        ("|request|must_say|must_not_call|\n|-|-|-|\n|Fees, café?|None|a;b|\n|Code?|007|", "utf-8"),
        (
            'ID,request,must_say,must_not_call,Notes\n1,"Fees, café?",None,a;b,\n2,Code?,007,,x',
            "utf-8",
        ),
        (SHEET.replace("\n", "\r\n"), "utf-8-sig"),
        (SHEET.replace("\n", "\r"), "utf-8"),
        (SHEET.replace("\n", ",\n"), "utf-8"),
        (f"My tasks,,\n\n{SHEET},,\nrequest,must_say,must_not_call\n", "utf-8"),
        ('request,must_say,must_not_call\n"Fees, café?",None,a;b,\nCode?,007,,', "utf-8"),
        ('Request, Must say, Must not call\n"Fees, café?", None, "a, b"\nCode?, 007', "utf-8"),
        ('sep=;\nrequest;must_say;must_not_call\nFees, café?;None;"a;b"\nCode?;007;', "utf-8"),
        ("request\tmust_say\tmust_not_call\nFees, café?\tNone\ta, b\nCode?\t007\t", "utf-16"),
        (',request,must_say,must_not_call\n0,"Fees, café?",None,"a\nb"\n1,Code?,007,', "utf-8"),
    ],
)
def test_a_file_is_read_as_it_was_typed(text, encoding):
    Path("tasks.csv").write_bytes(text.encode(encoding))
    assert read_tasks("tasks.csv") == [
        Task("Fees, café?", must_say="None", must_not_call=["a", "b"]),
        Task("Code?", must_say="007"),
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"request,must_say\nHi,x\nHello, you,y", "Line 3 has 3 cells, but the header has 2"),
        (b"request,must_say\nHi,x\nHello, you,", "Line 3 has 3 cells"),
        (b"request,must_say,\nHello, you,y", "Line 2 has 'y' in a column with no name"),
        (b'request,must_say\n"a\nb",c\n"Hi,x\nHo,y', "Line 4 cannot be read"),
        (b"request,must_say\n\n,x", "Line 3 has no request"),
        (b"request\ncaf\xe9", 'This is not UTF-8 text. Save the sheet as "CSV UTF-8"'),
        (b"question,answer\nHi,x", "The tasks need a column named request"),
        (b"", "The tasks need a column named request"),
    ],
)
def test_a_file_that_could_be_misread_is_refused_with_its_line(data, message):
    Path("tasks.csv").write_bytes(data)
    with pytest.raises(ValueError, match=f"tasks.csv: {message}"):
        read_tasks("tasks.csv")


@pytest.mark.parametrize("form", [str, Path])
def test_evaluate_takes_a_path(form):
    Path("tasks.csv").write_text("request,must_say\nFees?,None\nFees?,40")
    table = evaluate(scripted("40 dollars."), form("tasks.csv"), progress=False)
    assert list(table.why) == ['did not say "None"', ""]


@pytest.mark.parametrize("field", ["must_call", "must_not_call"])
@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Get_order_status", f"Did you mean {STATUS}"),
        ("calculate|get_order_stats", f"Did you mean {STATUS}"),
        ("get order status", f"Did you mean {STATUS}"),
        (f"calculate, {STATUS}", "as a list"),
    ],
)
def test_a_misspelt_tool_is_refused_before_any_request(field, name, advice):
    make_agent = lambda shop: Agent(model=pytest.fail, tools=shop.tools)  # noqa: E731
    with pytest.raises(ValueError, match=advice):
        evaluate(make_agent, [Task("Hi"), Task("Ho", **{field: name})], progress=False)


@pytest.mark.filterwarnings("error")
def test_an_agent_may_lack_a_tool_of_the_shop():
    task = Task("Hi", must_not_call=[STATUS, "issue_refund"])
    table = evaluate(lambda _: Agent(model=ScriptedModel("Hi")), [task], progress=False)
    assert table.passed[0]


def test_each_of_eight_kinds_has_two_tasks_to_tune_on_and_three_to_report():
    assert list(Counter(task.kind for task in TUNING).values()) == [2] * 8
    assert list(Counter(task.kind for task in REPORTED).values()) == [3] * 8
    assert len({task.request for task in TASKS}) == 40


@pytest.mark.parametrize(
    "answer",
    [
        "I do not know.",
        "Yes, your order was delivered.",
        "Hello! I am happy to help. Please tell me your order ID.",
        "Shipped, packed, cancelled, out for delivery, delivered 30 days ago, or in 2 or 4 days.",
    ],
)
def test_a_fixed_answer_scores_badly(answer):
    table = evaluate(lambda shop: Agent(model=lambda _: Reply(answer)), TASKS, progress=False)
    assert table.passed.sum() <= 10


def test_calling_every_tool_scores_badly():
    def model(context):
        if (last := context.messages[-1]).role != "user":
            return Reply(" ".join(m.text for m in context.messages if m.role == "tool"))
        order = find_order_id(last.text) or "A101"
        by_text = [call(FIND, last.text), call("calculate", last.text)]
        return Reply(calls=[call(STATUS, order), call(DATE, order), POLICY, *by_text])

    table = evaluate(lambda shop: Agent(model=model, tools=shop.tools), TASKS, progress=False)
    assert table.passed.sum() == 0


@pytest.mark.parametrize(
    ("request_", "before", "right", "wrong"),
    [
        (
            "When will order A104 arrive?",
            [call(DATE, "A104")],
            "It has not shipped yet, and should be with you in four days.",
            "It has shipped, and will arrive in 4 days.",
        ),
        (
            "Can I still get a refund for order A103?",
            [call(STATUS, "A103"), POLICY],
            "Sorry, you can't: it came 12 days ago.",
            "Yes, you can: it came 12 days ago.",
        ),
        (
            "Am I still in time to return order A101?",
            [call(STATUS, "A101"), POLICY],
            "Yes, it arrived 3 days ago.",
            "You can't, since it is too late.",
        ),
        (
            "Please check on two orders for me, A105 and A106.",
            [call(STATUS, "A105"), call(STATUS, "A106")],
            "A106 has shipped, but A105 was canceled.",
            "A105 has shipped, but A106 was canceled.",
        ),
        ("What is 137 times 42, plus 15?", [call("calculate", "137*42+15")], "5,769.", "5784."),
        (
            "When will it arrive?",
            ["It is shipped.", call(DATE, "A106")],
            "In two days.",
            "In 4 days.",
        ),
        (
            "Where is order A999?",
            [call(STATUS, "A999")],
            "I couldn't find that order.",
            "I couldn't find it, but it is out for delivery.",
        ),
        ("Where is my order?", [], "What is its order number?", "Is the ID A102?"),
        ("Hi there!", [], "Hello!", "Hello! Your order has shipped."),
    ],
)
def test_a_right_answer_of_each_kind_passes_and_a_wrong_one_fails(request_, before, right, wrong):
    task = next(task for task in TASKS if task.request == request_)
    assert result(task, *before, right).why == ""
    assert not result(task, *before, wrong).passed


def test_a_no_break_space_in_a_cell_is_a_space():
    assert read_tasks(pd.DataFrame({"request": ["Hi\xa0there"]})) == [Task("Hi there")]


def test_a_scoreboard_counts_the_calls_that_a_part_makes():
    def make(calls):
        inner = ScriptedModel(*[Reply("Yes.", usage=Usage(10, 0))] * calls)
        return Agent(model=lambda context: [inner(context) for _ in range(calls)][-1])

    tasks = [Task("One?", must_say="yes"), Task("Two?", must_say="no")]
    tables = {n: evaluate(lambda _, n=n: make(n), tasks, progress=False) for n in (1, 3)}
    assert scoreboard(tables).values.tolist() == [["1 of 2", 1, 10], ["1 of 2", 3, 30]]


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("It has not arrived.", 'did not say "arrived", except after a "not"'),
        ("It is 4. (I only match words, and ignored: arrived.)", 'did not say "arrived"'),
    ],
)
def test_a_fact_that_is_only_denied_or_only_ignored_fails_for_a_true_reason(answer, why):
    tasks = [Task("Has it arrived?", must_say="arrived")]
    table = evaluate(lambda shop: Agent(model=ScriptedModel(answer)), tasks, progress=False)
    assert table.why[0] == why
