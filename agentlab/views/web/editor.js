// Forking: edit the instructions, a reply or a tool's result, and run on from there.
import { aside, button, el, heading } from "./dom.js";

const EDITABLE = { assemble: "instructions", model: "reply", parse: "reply", execute: "result" };

function editable({ data, frame, step }) {
  const hasSomething = frame.finished || frame.part === "model";
  return data.session?.forkable[frame.run] && step && hasSomething && EDITABLE[frame.part];
}

export const editButton = (at, onclick) =>
  editable(at) && button(`Edit ${editable(at)}…`, onclick, { class: "al-edit al-right" });

function field(label, value, rows) {
  const input = el("textarea", { rows, spellcheck: "false" });
  input.value = value;
  return { input, node: el("label", {}, label, input) };
}

const FORMS = {
  instructions({ data, step }) {
    // The agent's own text: an assembler may have added to it, and will do so again.
    const text = field("Instructions", data.texts[step.instructions], 10);
    return [text.node, () => ({ instructions: text.input.value })];
  },
  result({ step, frame }) {
    const text = field(`Result of ${step.decision.calls[frame.call].name}`, step.observations[frame.call].text, 10);
    return [text.node, () => ({ result: text.input.value, call: frame.call + 1 })];
  },
  reply({ step }) {
    const text = field("Text", step.reply.text, 3);
    const calls = [...step.reply.calls, { name: "", arguments: "{}" }].map((call, i) =>
      [field(`Call ${i + 1}: tool name`, call.name, 1), field(`Call ${i + 1}: arguments`, call.arguments, 1)]);
    const read = () => calls
      .map(([name, given]) => ({ name: name.input.value.trim(), arguments: given.input.value }))
      .filter((call) => call.name);
    const rows = calls.map((pair) => el("div", { class: "al-pair" }, pair.map((each) => each.node)));
    return [[text.node, rows, aside("A call with no name is left out.")],
      () => ({ reply: { text: text.input.value, calls: read() } })];
  },
};

export function editor(at, close) {
  const kind = editable(at);
  const [fields, read] = FORMS[kind](at);
  const fork = () => at.act("fork", { run: at.frame.run, step: at.step.number, edit: read() });
  return el("div", { class: "al-editor", onkeydown: (event) => event.key === "Escape" && close() },
    heading(`Edit the ${kind} at step ${at.step.number}`),
    fields,
    aside("The original run is kept. Tools before this point do not run again; tools after it really run. ",
      el("b", {}, "What the original run's tools changed stays changed.")),
    button("Fork and run on", fork, { class: "al-main" }), " ", button("Cancel", close));
}
