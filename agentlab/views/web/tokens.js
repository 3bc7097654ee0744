// Memory growth: the tokens shown at each step, stacked by kind, and the running total paid for.
import { el, figure, svg } from "./dom.js";
import { stepName } from "./moment.js";

const CHART = { width: 250, height: 144, left: 34, top: 17, floor: 112, mostBars: 12 };
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });
const short = (number) => (number < 1000 ? String(number) : COMPACT.format(number));
const totalOf = (step) => Object.values(step.tokens).reduce((sum, tokens) => sum + tokens, 0);
const chartLabel = (x, y, text, anchor, kind = null) => svg("text", { x, y, "text-anchor": anchor, class: kind }, text);

export const tokensTitle = () => ["Tokens shown at each step ", el("small", {}, "(estimates)")];

export function tokensPanel({ data, frame, step, run, go }) {
  const { width, height, left, top, floor, mostBars } = CHART;
  const current = frame.step ?? data.steps.findLastIndex((earlier) => earlier.run < frame.run);
  const first = Math.max(0, Math.min(current - mostBars + 3, data.steps.length - mostBars));
  const steps = data.steps.slice(first, first + mostBars);
  const tallest = Math.max(1, ...steps.map(totalOf));
  const limit = (step ?? steps[0])?.context.token_limit;
  // A limit far above the bars would flatten them, so then its line is drawn off the scale.
  const limitFits = limit <= 3 * tallest;
  const ceiling = limit && limitFits ? Math.max(limit, tallest) : 1.1 * tallest;
  const y = (tokens) => floor - ((floor - top) * tokens) / ceiling;
  const slot = (width - left - 12) / Math.max(steps.length, 3);
  const barWidth = Math.min(44, 0.76 * slot);
  const labelEvery = Math.ceil(42 / slot);
  const about = (each) => (data.runs[each.run].estimated ? "≈" : "");

  // One path for each kind, and not a shape for each piece of each bar, keeps a redraw cheap.
  const middle = (i) => left + slot * (i + 0.5);
  const box = (i, from, to) => `M${middle(i) - barWidth / 2} ${y(from)}V${y(to)}h${barWidth}V${y(from)}z`;
  const whole = (wanted) => steps.map((each, i) => (wanted(first + i) ? box(i, 0, totalOf(each)) : "")).join("");
  const tops = steps.map(() => 0);
  const stacks = Object.entries(data.style.kinds).map(([kind, fill]) => {
    const pieces = steps.map((each, i) =>
      (first + i <= current && each.tokens[kind] > 0 ? box(i, tops[i], (tops[i] += each.tokens[kind])) : ""));
    return pieces.some(Boolean) && svg("path", { d: pieces.join(""), fill });
  });

  function labels(each, i) {
    const position = first + i;
    const isNow = position === frame.step;
    const paid = `${about(each)}${short(isNow ? frame.paid : each.paid)}`;
    const weight = isNow ? "al-strong" : null;
    return (position - Math.max(current, 0)) % labelEvery === 0 && [
      chartLabel(middle(i), floor + 14, stepName(data, each), "middle", weight),
      position <= current && chartLabel(middle(i), floor + 28, paid, "middle", weight),
    ];
  }
  function goToBar({ clientX, target }) {
    const { x, width: across } = target.getBoundingClientRect();
    go(steps[Math.min(steps.length - 1, Math.floor((steps.length * Math.max(0, clientX - x)) / across))].firstFrame);
  }

  const rule = (at, kind) => svg("line", { x1: left, x2: width, y1: at, y2: at, class: kind });
  const limitAt = y(limitFits ? limit : ceiling);
  const shown = step ? totalOf(step) : 0;
  const summary = `Bar chart. This step shows the model about ${shown} tokens. Paid for so far: ${frame.paid}.`;
  const chart = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": summary },
    rule(floor, "al-axis"),
    stacks,
    svg("path", { d: whole((position) => position > current), class: "al-future" }),
    svg("path", { d: whole((position) => position === frame.step), class: "al-outline" }),
    steps.map(labels),
    svg("rect", { x: left, width: slot * steps.length, height, class: "al-bars", onclick: goToBar }),
    limit > 0 && [rule(limitAt, "al-limit"),
      chartLabel(width, limitAt - 5, `context limit: ${figure(limit)}${limitFits ? "" : " (off the scale)"}`, "end")],
    step && chartLabel(left - 3, y(shown) + 4, short(shown), "end", "al-strong"),
    chartLabel(0, floor + 14, "step", "start"),
    chartLabel(0, floor + 28, "so far", "start"));

  // The key runs in the order of the stack, so that it can be read without telling colours apart.
  const kinds = Object.keys(data.style.kinds).filter((kind) => steps.some((each) => each.tokens[kind] > 0));
  const budget = run.tokenBudget === null ? "" : ` of ${figure(run.tokenBudget)}`;
  return [chart, el("div", {},
    el("div", { class: "al-legend" }, kinds.reverse().map((kind) => [
      el("i", { style: `background:${data.style.kinds[kind]}` }),
      el("span", {}, kind),
      el("b", {}, step ? figure(step.tokens[kind]) : ""),
    ])),
    el("div", { class: "al-total" }, data.runs.length > 1 ? "paid for this request: " : "paid so far: ", el("b", {}, step ? about(step) : "", figure(frame.paid)), budget))];
}
