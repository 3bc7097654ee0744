// Only the browser knows the site's address, so it is written into a lesson as that is downloaded.
const site = new URL("..", location.href).href.replaceAll("(", "%28").replaceAll(")", "%29");

function withAddress(notebook) {
  for (const cell of notebook.cells) {
    const source = cell.source.join("");
    if (cell.cell_type === "markdown") cell.source = source.replaceAll("](../", () => `](${site}`);
    if (cell.id === "colab-install") {
      cell.source = source.replace(/^SITE = .*/m, () => `SITE = ${JSON.stringify(site)}`);
    }
  }
  return notebook;
}

async function download(name) {
  const notebook = withAddress(await (await fetch(name)).json());
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  const link = { href: URL.createObjectURL(file), download: name };
  Object.assign(document.createElement("a"), link).click();
}

for (const button of document.querySelectorAll("button[value]")) {
  button.addEventListener("click", () =>
    download(button.value).catch(() => alert("The download failed. Check your connection.")),
  );
}
