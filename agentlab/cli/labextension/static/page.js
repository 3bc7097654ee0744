// Elements, dialogs and scrolling in JupyterLab's page. All text stays text.

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

export function openDialog(id, label) {
  const node = element("dialog", { id, className: "agentlab-dialog", ariaLabel: label });
  node.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys for itself
  node.addEventListener("close", () => node.remove());
  document.body.append(node);
  node.showModal();
  // Resolves to the label of the button that was pressed, or to "" after Esc. Enter presses the first.
  const ask = (content, labels) => new Promise((resolve) => {
    const buttons = labels.map((each) => element("button", { onclick: () => resolve(each) }, each));
    node.replaceChildren(...content, element("footer", {}, ...buttons));
    node.addEventListener("close", () => resolve(""));
    buttons[0].focus();
  });
  return { ask, close: () => node.close() };
}

export async function goToCell(notebook, id) {
  const index = notebook.widgets.findIndex((cell) => cell.model.id === id);
  if (index < 0) return;
  notebook.deselectAll();
  notebook.activeCellIndex = index;
  const cell = notebook.activeCell;
  let isWanted = true; // until the learner scrolls for themselves
  for (const event of ["wheel", "pointerdown"]) notebook.node.addEventListener(event, () => (isWanted = false), { once: true });
  notebook.scrollToItem(index, "center").catch(() => {});
  await cell.ready; // cells are drawn in the page's idle moments
  // Drawing the cells near it moves this one. So follow it until it stays still.
  for (let turn = 0, still = 0; turn < 40 && still < 4 && isWanted && notebook.activeCell === cell; turn++) {
    const top = cell.node.getBoundingClientRect().top;
    cell.node.scrollIntoView({ block: "center" });
    if (!cell.node.contains(document.activeElement)) cell.node.focus({ preventScroll: true });
    await new Promise((resolve) => setTimeout(resolve, 100));
    still = Math.abs(cell.node.getBoundingClientRect().top - top) < 2 ? still + 1 : 0;
  }
}
