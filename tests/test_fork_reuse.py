"""A fork repeats no side effect, and changes nothing that the original keeps."""

import pytest

from agentlab import LongTermMemory, Memory, Run, fork, tool
from helpers import call, calling, scripted


class Ledger:
    def __init__(self):
        self.memory, self.ran = Memory(long_term=LongTermMemory("notes.json")), []

    def spend(self, amount: int, note: str = "") -> int:
        """Spend."""
        self.ran.append(amount)
        notes = self.memory.long_term
        notes.remember("spent", total := (notes.recall("spent") or 0) + amount)
        self.memory.scratchpad.remember("last", amount)
        return total

    def agent(self, *replies):
        return scripted(*replies, tools=[self.spend], memory=self.memory)


def spend(*amounts):
    return calling(*(call("spend", amount=amount) for amount in amounts))


def seen(run):
    return [str(result) for _, result in run.all_calls()]


def test_the_same_call_gets_the_same_result_and_leaves_the_same_notes():
    ledger = Ledger()
    run = ledger.agent(spend(40), spend(40), "Done.").run("Go.")
    forked = fork(run, 1, instructions="Be brief.")
    assert (seen(forked), ledger.ran) == (["[reused] 40", "[reused] 80"], [40, 40])
    assert [step.context.notes for step in forked.steps] == [s.context.notes for s in run.steps]
    assert seen(fork(forked, 1, instructions="Be long.")) == seen(forked)
    assert ledger.ran == [40, 40]


def test_a_new_call_runs_on_the_forks_own_notes():
    ledger = Ledger()
    forked = fork(ledger.agent(spend(40, 10), "Done.").run("Go."), 1, reply=spend(40, 99))
    assert (seen(forked), ledger.ran) == (["[reused] 40", "139"], [40, 10, 99])
    assert forked.steps[1].context.notes == ("spent: 139", "last: 99")
    assert ledger.memory.long_term.notes == {"spent": 50}


def test_a_fork_writes_no_file_of_notes_even_through_a_tools_own_store():
    def keep(text: str):
        """Keep."""
        LongTermMemory("own.json").remember(text, True)
        return list(LongTermMemory("own.json").notes)

    run = scripted(calling(call("keep", text="a")), "Done.", tools=[keep]).run("Go.")
    assert seen(fork(run, 1, reply=calling(call("keep", text="b")))) == ['["a", "b"]']
    assert LongTermMemory("own.json").notes == {"a": True}


def test_rerun_runs_it_again():
    ledger = Ledger()
    run = ledger.agent(spend(40), "Done.").run("Go.")
    assert seen(fork(run, 1, instructions="New.", rerun=True)) == ["40"]
    assert (ledger.ran, ledger.memory.long_term.notes) == ([40, 40], {"spent": 40})


@pytest.mark.parametrize("arguments", [{"amount": "40"}, {"note": "", "amount": 40}])
def test_a_call_from_before_the_edit_is_reused_however_it_is_written(arguments):
    ledger = Ledger()
    agent = ledger.agent(spend(40), "Done.", "Again.")
    agent.run("Go.").save("run.json")
    again = calling(call("spend", **arguments))
    forked = fork(Run.load("run.json"), 2, reply=again, agent=agent)
    assert (seen(forked), ledger.ran) == (["40", "[reused] 40"], [40])


def test_a_child_that_is_asked_in_other_words_does_not_repeat_its_call():
    ledger = Ledger()
    clerk = ledger.agent(spend(40), "Spent.", spend(40), "Spent.").as_tool("clerk", "Spends.")
    run = scripted(calling(call("clerk", request="Spend.")), "Done.", tools=[clerk]).run("Go.")
    forked = fork(run, 1, reply=calling(call("clerk", request="Please spend.")))
    assert (seen(forked), ledger.ran) == (["[reused] 40", "Spent."], [40])


def test_a_call_that_was_approved_or_interrupted_is_not_made_again():
    ledger = Ledger()
    agent = scripted(spend(40), "Done.", "Bye.", tools=[tool(needs_approval=True)(ledger.spend)])
    agent.resume(paused := agent.run("Go."), approve=True)
    agent.run("Thanks.")
    assert seen(fork(paused, 1, instructions="New.")) == ["[reused] 40"]

    def stopped(amount: int):
        """Spend."""
        ledger.ran.append(amount)
        raise KeyboardInterrupt

    agent = scripted(calling(call("stopped", amount=1)), "Done.", tools=[stopped])
    with pytest.raises(KeyboardInterrupt):
        agent.run("Go.")
    assert "may or may not have run" in seen(fork(agent.last_run, 1, instructions="New."))[0]
    assert ledger.ran == [40, 1]


def test_a_childs_tool_of_the_same_name_is_another_tool():
    def searching(result):
        def search():
            """Search."""
            return result

        return search

    look = calling(call("search"))
    child = scripted(look, "Found.", tools=[searching("private")]).as_tool("staff", "Knows.")
    asks = calling(call("staff", request="Look."))
    run = scripted(asks, look, "Done.", tools=[child, searching("public")]).run("Go.")
    assert seen(fork(run, 2, instructions="New."))[-1] == "[reused] public"
