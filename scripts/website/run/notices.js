// What the page says while Python starts, and what it tells someone with no keyboard.
import { element } from "./lab/page.js";

const LOADING = "Python is loading. You can read on meanwhile.";
const SLOW = "Python is still loading. If your connection is working, reload the page: your work is saved.";
const FAILED = "Python could not be loaded. Check your connection, and reload the page. Your work is saved.";
const RUN_BUTTON = "To run a cell, tap it. Then tap the triangle in the toolbar above the lesson.";
const TOLD = "agentlab-told-of-run-button";

function notice(text) {
  document.getElementById("agentlab-notice")?.remove();
  const node = element("div", { id: "agentlab-notice", role: "status" }, text);
  document.body.append(node);
  return node;
}

let fail = () => {};
new BroadcastChannel("agentlab-python-failed").onmessage = () => fail(); // from python/start.mjs

// Resolves when Python has answered.
export async function tellOfLoading(kernel) {
  const node = notice(LOADING);
  const slow = setTimeout(() => (node.textContent = SLOW), 60000);
  fail = () => {
    clearTimeout(slow);
    node.className = "agentlab-failed";
    node.replaceChildren(FAILED, element("button", { onclick: () => location.reload() }, "Reload"));
  };
  // The kernel calls itself idle before Python is there, so only a reply shows that it is.
  await kernel.requestExecute({ code: "", store_history: false }).done.catch(() => {});
  clearTimeout(slow);
  node.remove();
}

export function tellOfRunButton() {
  if (!matchMedia("(pointer: coarse)").matches || localStorage.getItem(TOLD)) return;
  const node = notice(RUN_BUTTON);
  function close() {
    localStorage.setItem(TOLD, "yes");
    node.remove();
  }
  node.append(element("button", { onclick: close }, "OK"));
}
