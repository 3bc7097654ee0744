// A click can change what is under the pointer. The rest of a double click must not press that.

const DOUBLE_CLICK = { milliseconds: 600, pixels: 4 };

// Drops a click that closely follows another in the same place, but lands on something else.
export function guardClicks(root) {
  let last = null;
  root.addEventListener("click", (event) => {
    if (event.detail === 0) return; // from the keyboard
    const { clientX: x, clientY: y, timeStamp: time } = event;
    const control = event.target.closest("button, summary, label, input, select, textarea, svg");
    const follows = last && (event.detail > 1
      || (time - last.time < DOUBLE_CLICK.milliseconds && Math.hypot(x - last.x, y - last.y) <= DOUBLE_CLICK.pixels));
    if (follows && control !== last.control) {
      event.preventDefault();
      event.stopPropagation();
    } else last = { x, y, time, control };
  }, { capture: true });
}

// Buttons that make the agent act are off for a moment when they appear, however that came about.
export function holdBack(row) {
  const buttons = [...row.querySelectorAll("button")];
  for (const each of buttons) each.disabled = true;
  setTimeout(() => { for (const each of buttons) each.disabled = false; }, DOUBLE_CLICK.milliseconds);
}
