// A real model's request and reply, as they went over the wire.
import { fold, longText } from "./dom.js";
import { unpack } from "./moment.js";

const indented = (text) => text.replaceAll("\n", "\n  ");

function requestText(data, request) {
  const list = (ranges) => `[${indented(unpack(ranges).map((n) => `\n${data.wire[n]}`).join(","))}\n]`;
  const fields = Object.entries(request)
    .map(([key, packed]) => `\n"${key}": ${Array.isArray(packed) ? list(packed) : data.wire[packed]}`);
  return `{${indented(fields.join(","))}\n}`;
}

export function wireFolds(data, { wire }, { withReply }) {
  const json = (text) => longText(text, "al-code al-box", 20000);
  return wire && [
    fold("The request, as sent over the wire", () => json(requestText(data, wire.request))),
    withReply && wire.reply && fold("The reply, as it came back", () => json(wire.reply)),
  ];
}
