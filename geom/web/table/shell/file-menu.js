// The File dialog. It opens with no word from the server, which may have gone.
import { call, link } from "./api.js";
import { action, row } from "./controls.js";
import { byId, el, present } from "./dom.js";
import { downloadPicture, downloadScene, downloadSheet } from "./downloads.js";
import { openMap, openSaved, openScene, openTable } from "./opening.js";
import { on, state } from "./state.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("file"));
/** @type {string[]} */
let bundled = [];
on("bundled", (names) => (bundled = names));

export function showFileMenu() {
  const { can_upload, can_save } = state.session;
  /** @type {(label: string, open: () => Promise<unknown>) => HTMLElement} */
  const opener = (label, open) => action(label, async () => (await open()) && dialog.close());
  const close = { class: "quiet", "aria-label": "Close", onclick: () => dialog.close() };
  dialog.replaceChildren(
    ...present([
      el("div", { class: "heading" }, el("h2", {}, "File"), el("button", close, "✕")),
      el("h3", {}, "Start from"),
      row(
        opener("An empty table", () => openTable({})),
        opener("A scene file…", openScene),
        can_upload && opener("A map…", openMap),
        can_save && state.summary.on_disk !== "missing" && opener("The saved file", openSaved),
      ),
      el(
        "p",
        { class: "note" },
        "A scene file is a .yaml, or a .zip with its meshes and pictures.",
      ),
      el("h3", {}, "Or from a bundled table"),
      row(...bundled.map((name) => opener(name, () => openTable(name)))),
      el("h3", {}, "Download"),
      row(
        action("Scene file", downloadScene),
        action("Picture", () => downloadPicture("png")),
        action("Diagram", () => downloadPicture("svg")),
        action("Sheet to print", downloadSheet),
        action("One-file page", () => downloadPicture("html")),
      ),
      el("h3", {}, "Share"),
      ...sharing(),
    ]),
  );
  dialog.showModal();
}

function sharing() {
  const address = new URL(state.session.link ?? location.href);
  address.hash = String(link);
  const input = el("input", {
    readOnly: true,
    value: address.href,
    "aria-label": "Link to this table",
    onfocus: () => input.select(),
  });
  const copy = action("Copy", () => {
    input.select(); // A page on plain http has no `navigator.clipboard`.
    if (!document.execCommand("copy")) throw new Error("The link is selected. Copy it yourself.");
    copy.textContent = "Copied";
  });
  if (!state.session.link) {
    const note = "This link works on this computer only. For a phone, start geom with ";
    const flags = el("code", {}, "--host 0.0.0.0 --token SECRET");
    return [row(input, copy), el("p", { class: "note" }, note, flags, ".")];
  }
  const code = el("img", { class: "qr", alt: "The link as a QR code" });
  call("POST", "/qr", { link: address.href }).then(
    async (picture) =>
      (code.src = `data:image/svg+xml,${encodeURIComponent(await picture.text())}`),
    () => code.remove(),
  );
  const note = "Anyone on your network who has this link can see and change the table.";
  return [row(input, copy), code, el("p", { class: "note" }, note)];
}
