// Connects the stepper to a notebook.
import { stepper } from "./stepper.js";

export default {
  render({ model, el: output }) {
    const view = stepper(JSON.parse(model.get("data")));
    output.append(view.node);
    return view.stop;
  },
};
