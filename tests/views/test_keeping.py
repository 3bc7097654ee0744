"""compare, export_html, the table and the figures."""

import io

import pytest

from agentlab import Budget, Reply, compare, export_html
from agentlab.views.plots import calls_figure, memory_figure
from agentlab.views.tables import run_table
from helpers import call, calling, long_run, scripted

ADD = calling(call("add", a=1, b=2))


def test_ids_and_timings_are_not_differences():
    other = calling(call("add", "other-id", a=1, b=2))
    same = compare(scripted(ADD, "3").run("Go"), scripted(other, "3").run("Go"))
    assert same.first_difference is None and "the same" in same._repr_html_()


@pytest.mark.parametrize(
    ("replies", "settings", "where"),
    [
        ([ADD, "3"], {"instructions": "Be kind."}, (1, "assemble")),
        ([ADD, "three"], {}, (2, "model")),
        ([ADD], {}, (2, "model")),
        ([ADD, "3"], {"max_steps": 1}, (1, "should_stop")),
        ([ADD, "3"], {"remember": lambda memory, step: None}, (1, "remember")),
    ],
)
def test_the_first_difference_is_laid_at_its_part(replies, settings, where):
    found = compare(scripted(ADD, "3").run("Go"), scripted(*replies, **settings).run("Go"))
    assert (found.first_difference.step, found.first_difference.part) == where


def test_a_comparison_keeps_markup_as_text():
    page = compare(scripted("<img src=a>").run("<i>"), scripted("<img src=b>").run("<i>"))
    assert "<img" not in page._repr_html_() and "&lt;img" in page._repr_html_()


def test_a_comparison_heads_each_side_with_its_name():
    runs = scripted("Yes").run("Go"), scripted("No").run("Go")
    named = compare(*runs, names=("<old>", "new"))
    assert "  <old>: Yes" in repr(named) and "<b>&lt;old&gt;</b>" in named._repr_html_()
    with pytest.raises(ValueError, match="one name for each run"):
        compare(*runs, names="AB")


def test_an_exported_page_is_one_file_that_no_message_can_close(tmp_path):
    run = scripted("</script><script>alert(1)</script>\ud83d").run("</title><!--")
    page = export_html(run, tmp_path / "new" / "run.html").read_text(encoding="utf-8")
    assert page.count("</script>") == 2 and page.count("</title>") == 1 and "<!--" not in page


def test_the_table_has_a_row_for_each_step():
    run = scripted(calling(call("add", a=1, b=2), call("nope")), "3").run("Go")
    table = run_table(run)
    assert table["errors"].tolist() == [1, 0] and table.loc[1, "results"][0] == "3"
    assert table["input tokens"].sum() == run.usage.input_tokens
    assert table.filter(like="shown").sum(axis=1).tolist() == [s.context.tokens for s in run.steps]


def test_the_figures_draw_the_runs_numbers():
    run = long_run(4, budget=Budget(tokens=9000))
    shown, paid = memory_figure(run).axes
    assert sum(bar.get_height() for bar in shown.patches) == sum(
        s.context.tokens for s in run.steps
    )
    assert paid.lines[0].get_ydata()[-1] == run.usage.total_tokens
    assert len(calls_figure(run).axes[0].collections[0].get_offsets()) == 3


@pytest.mark.parametrize("replies", [[], [Reply(calls=[call("$\\bad{$")])]])
def test_odd_runs_still_give_a_table_and_figures(replies):
    run = scripted(*replies).run("Go")
    assert len(run_table(run)) == len(replies)
    for figure in (memory_figure(run), calls_figure(run)):
        figure.savefig(picture := io.BytesIO())
        assert picture.getvalue().startswith(b"\x89PNG")


def test_a_run_that_broke_off_is_set_against_what_the_other_did():
    found = compare(scripted().run("Go"), scripted("Hello").run("Go")).first_difference
    assert "model_error" in found.a and "Hello" in found.b


def test_the_table_and_the_figures_take_a_list_of_runs():
    agent = scripted(ADD, "3", ADD, "3")
    runs = [agent.run("Go"), agent.run("Again")]
    assert run_table(runs).index.tolist() == [(1, 1), (1, 2), (2, 1), (2, 2)]
    paid = memory_figure(runs).axes[1]
    assert [line.get_ydata()[-1] for line in paid.lines] == [r.usage.total_tokens for r in runs]
    assert paid.xaxis.get_major_formatter()(3, 0) == "2.1"
    assert calls_figure(runs).axes[0].collections[0].get_offsets()[:, 0].tolist() == [1, 3]
    assert run_table([scripted().run("Go")]).empty


@pytest.mark.parametrize("lead", ["", "word " * 100])
def test_a_comparison_shows_the_arguments_of_later_calls(lead):
    def runs():
        for order in ("A101", "B202"):
            later = calling(call("echo", "later", text=lead + order))
            yield scripted(ADD, later, "Done.", instructions=order[0]).run("Go")

    page = compare(*runs())._repr_html_()
    model_row = page.partition("Step 2, model")[2].partition("Step 2, execute")[0]
    assert "A101" in model_row and "B202" in model_row
