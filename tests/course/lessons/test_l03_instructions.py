"""Lesson 03 tries the learner's rules on their own model, and counts what instructions cost."""

from agentlab.course.lessons.l03_instructions import TEST_REQUESTS, InstructionsBuilder, try_rules
from agentlab.models import connect
from agentlab.records import ModelError, Reply, ToolCall


def test_each_request_gets_the_rules_a_fresh_conversation_and_a_fresh_till(capsys):
    seen = []

    def model(context):
        seen.append(context)
        request = context.messages[0].text
        if "cracked" in request:
            return Reply(calls=[ToolCall("hand_off", '{"reason": "It is damaged."}')])
        if "A103" in request and len(context.messages) == 1:
            return Reply(calls=[ToolCall("issue_refund", '{"order_id": "A103"}')])
        return Reply("Done.")

    try_rules(["Be fair."], model)
    shown = capsys.readouterr().out
    assert all("- Be fair." in context.instructions for context in seen)
    assert [c.messages[0].text for c in seen if len(c.messages) == 1] == list(TEST_REQUESTS)
    assert shown.count("Refunds: A103") == 1 and shown.count("Refunds: none") == 3
    assert "asked for a person: It is damaged." in shown


def test_a_model_that_is_down_is_tried_once(capsys):
    tries = []

    def model(context):
        tries.append(context)
        raise ModelError("Start the server.")

    try_rules(["Be fair."], model)
    assert len(tries) == 1 and "Start the server." in capsys.readouterr().out


def test_the_simulated_model_never_marks_rules(capsys):
    try_rules(["Be fair."], connect("simulated"))
    shown = capsys.readouterr().out
    assert "relay" in shown and "Wanted" not in shown


def test_the_builder_follows_its_switches_boxes_and_slider():
    builder = InstructionsBuilder()
    for name, switch in builder.switches.items():
        switch.value = name == "rules"
    builder.boxes["rules"].value, builder.steps.value = "<b>One\n\nTwo", 10
    assert builder.instructions == "# Rules\n- <b>One\n- Two"
    assert "60 for the task" in builder.result.value and "&lt;b&gt;One" in builder.result.value
