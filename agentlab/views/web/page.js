// Starts the stepper in an exported page.
import { stepper } from "./stepper.js";

const pageData = JSON.parse(document.getElementById("run").textContent);
const pageView = stepper(pageData.style);
document.querySelector("main").append(pageView.node);
pageView.load(pageData);
pageView.node.focus();
