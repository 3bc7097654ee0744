// One frame of a recording, and what was true at that moment.

export function unpack(ranges) {
  const numbers = [];
  for (const [start, end] of ranges) for (let n = start; n < end; n++) numbers.push(n);
  return numbers;
}

export const within = (ranges, n) => ranges.some(([start, end]) => start <= n && n < end);

// In a conversation, "2.3" is the third step of the second request.
export const stepName = (data, step) => `${data.runs.length > 1 ? `${step.run + 1}.` : ""}${step.number}`;

// Work out once what every frame would otherwise have to search for.
export function prepare(data) {
  let newest = -1;
  let paid = 0;
  let memory;
  data.calls = [];
  data.stored = data.messages.flatMap((message, n) => (message.stored ? [n] : []));
  data.frames.forEach((frame, index) => {
    const step = data.steps[frame.step];
    if (frame.part === null) [memory, paid] = [data.runs[frame.run].memory, 0];
    if (frame.finished && frame.part === "assemble") {
      Object.assign(step, { before: memory, firstFrame: index, paid });
    }
    if (frame.finished && frame.part === "model") {
      paid = step.paid = paid + step.usage.input_tokens + step.usage.output_tokens;
    }
    if (frame.finished && frame.part === "parse") {
      step.firstCall = data.calls.length;
      step.decision.calls.forEach((call, position) => data.calls.push({ step, call, position }));
    }
    if (frame.part === "execute") data.calls[step.firstCall + frame.call].frame = index;
    if (frame.finished && frame.part === "remember") memory = step.memory;
    for (const [, end] of memory.messages) newest = Math.max(newest, end - 1);
    Object.assign(frame, { memory, newest, paid, callsSoFar: data.calls.length });
  });
  return data;
}

export function momentAt(data, index, actions) {
  const frame = data.frames[index];
  return { ...actions, data, index, frame, step: data.steps[frame.step], run: data.runs[frame.run] };
}
