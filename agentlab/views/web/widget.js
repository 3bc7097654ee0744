// Connects the stepper to a notebook's kernel.
import { sessionBars } from "./session.js";
import { stepper } from "./stepper.js";

// Where to stand once the kernel has answered.
function landing(data, index) {
  const { after, live, pending } = data.session;
  const last = data.frames.length - 1;
  if (after === "fork" && !live) {
    const { step } = data.runs.at(-1).fork;
    const forked = (frame) => frame.run === data.runs.length - 1 && data.steps[frame.step]?.number === step;
    return Math.max(index, data.frames.findIndex(forked));
  }
  const opensOnApproval = pending && !after;
  return live || opensOnApproval || after === "answer" ? last : index;
}

export default {
  render({ model, el: output }) {
    let busy = false;
    function act(action, details) {
      if (busy) return; // a double click must not run a second tool, or approve one unseen
      busy = true;
      bars.wait();
      model.send({ action, ...details });
    }
    const view = stepper(JSON.parse(model.get("data")).style, act);
    const bars = sessionBars(act, view.cover);

    function update() {
      const data = JSON.parse(model.get("data"));
      const hadFocus = view.node.contains(document.activeElement);
      busy = false;
      bars.show(data.session);
      view.load(data, (index) => landing(data, index));
      const focused = document.activeElement;
      if (hadFocus && !(view.node.contains(focused) && focused.offsetParent)) view.node.focus({ preventScroll: true });
    }
    view.node.prepend(bars.node);
    output.append(view.node);
    update();
    model.on("change:data", update);
    return view.stop;
  },
};
