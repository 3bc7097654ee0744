// "Download my work": a zip that `agentlab report` reads. Its name is the learner's row there.
import { strToU8, zipSync } from "./fflate.js";
import { element } from "./lab/page.js";

const NOT_WORK = /^(solutions|images|old_lessons)$|(^|\/)\./; // a hidden file, such as .env, may hold a key

async function gather(contents, folder, files = {}) {
  for (const { path, type } of (await contents.get(folder, { content: true })).content) {
    if (NOT_WORK.test(path)) continue;
    if (type === "directory") await gather(contents, path, files);
    else files[path] = bytesOf(await contents.get(path, { content: true }));
  }
  return files;
}

function bytesOf({ content, format }) {
  if (format === "base64") return Uint8Array.from(atob(content), (each) => each.charCodeAt(0));
  return strToU8(format === "json" ? JSON.stringify(content, null, 1) : content);
}

export function addDownload(app, saveAll) {
  async function download() {
    const name = prompt("Your name, as your instructor knows it. It becomes the file's name.");
    if (name === null) return;
    await saveAll();
    const folder = name.replace(/[\\/:*?"<>|]/g, " ").replace(/^[.\s]+|[.\s]+$/g, "") || "my-agentlab";
    const zip = zipSync({ [folder]: await gather(app.serviceManager.contents, "") });
    const href = URL.createObjectURL(new Blob([zip], { type: "application/zip" }));
    element("a", { href, download: `${folder}.zip` }).click();
  }
  const bar = element("nav", { id: "agentlab-bar", ariaLabel: "Course" });
  bar.append(
    element("a", { href: "../../index.html#lessons", textContent: "All lessons" }),
    element("a", {
      href: "../../index.html#your-work",
      target: "_blank",
      textContent: "Your work is kept in this browser only",
    }),
    element("button", { onclick: download, textContent: "Download my work" }),
  );
  document.body.append(bar);
  document.head.append(element("link", { rel: "stylesheet", href: "../course/bar.css" }));
}
