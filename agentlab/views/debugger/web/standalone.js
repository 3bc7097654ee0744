// A stepper that has all of its conversations at hand, and no kernel.
import { conversationList } from "./imported.js";
import { stepper } from "./stepper.js";

// `place` is given the stepper's node, and puts it in the page. It opens on the frame `first`.
export function standalone(data, place, first = 0) {
  const choices = data.choices ?? [data];
  const view = stepper(choices[0].style);
  if (data.titles?.length) {
    const list = conversationList((position) => view.load(choices[position]));
    list.show(data.titles);
    view.node.prepend(list.node);
  }
  place(view.node);
  view.load(choices[0], () => first);
  return view.node;
}
