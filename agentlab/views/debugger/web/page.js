// Starts the stepper in an exported page.
import { standalone } from "./standalone.js";

const pageData = JSON.parse(document.getElementById("run").textContent);
standalone(pageData, (node) => document.querySelector("main").append(node)).focus();
