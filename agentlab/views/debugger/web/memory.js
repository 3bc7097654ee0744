// Memory: all that it holds now, and what `remember` has just changed.
import { card, inOwnOrder, messageCard } from "./cards.js";
import { aside, badge, counted, el, figure, latest, longText } from "./dom.js";
import { unpack, within } from "./moment.js";

const STORES = [["scratchpad", "scratchpad"], ["long_term", "long-term"]];

function noteRows(data, now, before, onlyChanges) {
  const old = new Map(unpack(before).map((n) => data.notes[n]));
  const rows = unpack(now).map((n) => {
    const [key, value] = data.notes[n];
    const was = old.get(key);
    old.delete(key);
    if (was === value) return { text: `${key}: ${value}` };
    return was === undefined
      ? { text: `${key}: ${value}`, mark: "new" }
      : { text: `${key}: ${value} (was ${was})`, mark: "changed" };
  });
  for (const [key, value] of old) rows.push({ text: `${key}: ${value}`, mark: "removed" });
  return onlyChanges ? rows.filter((row) => row.mark) : rows;
}

function noteCards({ data, frame, step }, onlyChanges) {
  const draw = ({ text, mark }) => el("div", { class: "al-row" },
    longText(inOwnOrder(text), mark === "removed" ? "al-code al-struck" : "al-code"),
    mark && badge(mark, mark === "removed" ? "al-warn" : "al-new"));
  return STORES.map(([store, title]) => {
    const rows = noteRows(data, frame.memory[store], (step?.before ?? frame.memory)[store], onlyChanges);
    return rows.length > 0 && card(data.style.kinds.notes, el("b", {}, title), latest(store, rows, draw, "note"));
  });
}

export function memoryPanel(at) {
  const { data, frame, step } = at;
  const isLeftOut = (n) => step && within(step.before.messages, n) && !within(step.context.messages, n)
    && !within(step.copied, n);
  const isReworded = (n) => within(step.reworded, n);

  function remark(folded) {
    const unseen = folded.filter((n) => isLeftOut(n) && within(frame.memory.messages, n) && !isReworded(n));
    return unseen.length > 0 ? `, ${figure(unseen.length)} not shown to the model` : "";
  }
  function draw(n) {
    if (!within(frame.memory.messages, n)) return messageCard(data, n, badge("gone"), "al-gone");
    if (!step) return messageCard(data, n);
    if (!within(step.before.messages, n)) return messageCard(data, n, badge("new", "al-new"));
    if (!isLeftOut(n)) return messageCard(data, n);
    if (isReworded(n)) return messageCard(data, n, badge("reworded"));
    return messageCard(data, n, badge("not shown", "al-warn"), "al-unseen");
  }
  return [latest("memory", frame.held.slice(0, frame.heldSoFar), draw, "message", { remark }), noteCards(at, false)];
}

export const memoryTitle = ({ frame, run }) =>
  `${run.imported ? "The trace so far" : "Memory"}: ${counted(frame.memory.messages.reduce((sum, [start, end]) => sum + end - start, 0), "message")}`;

export function changesPanel(at) {
  const { data, step } = at;
  const added = unpack(step.memory.messages).filter((n) => !within(step.before.messages, n));
  const forgotten = unpack(step.before.messages).filter((n) => !within(step.memory.messages, n));
  return [
    added.length === 0 && aside("No message was added."),
    latest("added", added, (n) => messageCard(data, n, badge("new", "al-new")), "message"),
    noteCards(at, true),
    latest("forgotten", forgotten, (n) => messageCard(data, n, badge("gone"), "al-gone"), "message"),
  ];
}
