// Connects the stepper to a notebook's kernel.
import { conversationList } from "./imported.js";
import { reconnectIfLate } from "./late.js";
import { interrupter, keepStill, watchKernel } from "./notebook.js";
import { sessionBars } from "./session.js";
import { stepper } from "./stepper.js";

// Where to stand once the kernel has answered.
function landing(data, index) {
  const { after, live, pending } = data.session;
  const last = data.frames.length - 1;
  if (after === "choose") return 0;
  if (after === "fork" && !live && data.runs.at(-1).fork) {
    const { step } = data.runs.at(-1).fork;
    const forked = (frame) => frame.run === data.runs.length - 1 && frame.number === step;
    return Math.max(index, data.frames.findIndex(forked));
  }
  const opensOnApproval = pending && !after;
  return live || opensOnApproval || ["answer", "paste", "give_up", "catch_up"].includes(after) ? last : index;
}

export default {
  initialize: reconnectIfLate,
  render({ model, el: output }) {
    let kernel = "ready"; // or "busy", or "gone"
    function become(state) {
      kernel = state;
      bars.showKernel(state);
    }
    function act(action, details) {
      if (kernel !== "ready") return;
      become("busy");
      try {
        model.send({ action, ...details });
      } catch {
        become("gone");
      }
    }
    const { style, session } = JSON.parse(model.get("data"));
    const view = stepper(style, act);
    const bars = sessionBars(act, view.cover, interrupter(model));
    const list = conversationList((conversation) => act("choose", { conversation }));

    function update() {
      const data = JSON.parse(model.get("data"));
      const hadFocus = view.node.contains(document.activeElement);
      become("ready");
      bars.show(data.session);
      list.show(data.session.titles, data.session.chosen);
      view.load(data, (index) => landing(data, index));
      if (data.session.still) keepStill(model, data.session.still);
      const focused = document.activeElement;
      if (hadFocus && !(view.node.contains(focused) && focused.offsetParent)) view.node.focus({ preventScroll: true });
    }
    view.node.prepend(bars.above);
    if (session.titles) view.node.prepend(list.node);
    view.node.append(bars.below);
    output.append(view.node);
    update();
    model.on("change:data", update);
    model.on("msg:custom", (news) => {
      become("busy"); // even if another view of this debugger set it going
      bars.hear(news);
    });
    const stopWatching = watchKernel(model, () => become("gone"));
    return () => {
      view.stop();
      stopWatching();
    };
  },
};
