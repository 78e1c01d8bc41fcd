// The page's own controls: two lists of models, and the ruling in words. page.py gives the rulings.
import { createViewer } from "./viewer.js";
/** @import { Ruling, Style, Table } from "./types.js" */
/** @import { Viewer } from "./viewer.js" */

/**
 * @typedef {object} Contents
 * @property {Table} table
 * @property {Ruling} saved What the page opens with.
 * @property {Ruling | null} bare The table with one model picked. Null if there are no pairs.
 * @property {string[]} ids
 * @property {(Ruling | null)[][]} pairs By source and then target, in the order of `ids`.
 */

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const lists = /** @type {HTMLSelectElement[]} */ ([byId("source"), byId("target")]);
const seeInside = /** @type {HTMLInputElement} */ (byId("inside"));

/** @type {(tag: string, className: string, ...children: (string | Node)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** @returns {Promise<Contents>} */
function unpack() {
  const text = atob(byId("contents").textContent ?? ""),
    bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")),
  ).json();
}

/** @param {Ruling} ruling @param {Table} table */
function describe({ heading, facts, reasons, warnings, key, swatches = [] }, table) {
  byId("ruling").replaceChildren(
    element("h1", "", heading),
    ...facts.map((text) => element("p", "fact", text)),
    ...reasons.map(({ text, section }) =>
      element("p", "", text, section && element("cite", "", ` (${section})`)),
    ),
    ...warnings.map((text) => element("p", "warning", `Warning: ${text}`)),
  );
  /** @type {(border: string, meaning: string) => HTMLElement} */
  const entry = (border, meaning) => {
    const sample = element("i", "");
    sample.style.borderTop = border;
    return element("li", "", sample, meaning);
  };
  /** @type {(style: Style) => string} */
  const line = ({ colour, dashed, weight }) =>
    `${3 * weight}px ${dashed ? "dashed" : "solid"} ${colour}`;
  byId("key").replaceChildren(
    ...key.map(({ role, name }) => entry(line(table.styles[role]), name)),
    ...[...swatches, ...table.key].map(({ name, colour }) => entry(`12px solid ${colour}`, name)),
  );
}

/** What a view of a ruling should hold, or nothing for the whole table.
 * @param {Ruling} ruling @param {Table} table */
function extentOf({ marks: { strokes = [], ends = [] }, extent }, { models }) {
  const rings = models.filter((model) => ends.includes(model.id)).flatMap((model) => model.ring);
  const points = extent ?? [...rings, ...strokes.flatMap((stroke) => stroke.points)];
  return points.length
    ? points.flatMap(([x, y, z]) => [
        [x - 1, y - 1, z],
        [x + 1, y + 1, z + 1],
      ])
    : undefined;
}

/** @param {Contents} contents */
async function start({ table, saved, bare, ids, pairs }) {
  /** @type {Viewer | undefined} */
  let viewer;
  let [shown, isAsOpened] = [saved, true];
  // The first entry of each list is "no model", so that is -1 here.
  const chosen = () => lists.map((list) => list.selectedIndex - 1);

  function update() {
    const [source, target] = chosen();
    const pair = pairs[source]?.[target];
    const ends = [ids[source], ids[target]].filter(Boolean);
    const heading =
      source < 0 ? "Now pick the source." : `Now pick another model for ${ids[source]} to look at.`;
    const waiting =
      bare && ends.length ? { ...bare, heading, marks: { ...bare.marks, ends } } : null;
    shown = isAsOpened ? saved : (pair ?? waiting ?? saved);
    describe(shown, table);
    viewer?.mark({ ...shown.marks, cuts: seeInside.checked ? shown.marks.cuts : [] });
  }

  /** With none, what the page opened with. @param {number[]} indices */
  function choose(...indices) {
    isAsOpened = !indices.length;
    const wanted = isAsOpened ? (saved.pair ?? []).map((id) => ids.indexOf(id ?? "")) : indices;
    lists.forEach((list, i) => (list.selectedIndex = (wanted[i] ?? -1) + 1));
    update();
  }

  /** A third pick starts a new pair. @param {string | null} id */
  function onPick(id) {
    if (id === null || !ids.includes(id)) return;
    const [source, target] = chosen(),
      picked = ids.indexOf(id);
    if (!isAsOpened && source >= 0 && target < 0 && picked !== source) choose(source, picked);
    else choose(picked, -1);
  }

  for (const list of lists) list.append(...ids.map((id) => new Option(id)));
  for (const list of lists) list.addEventListener("change", () => choose(...chosen()));
  seeInside.addEventListener("change", update);
  byId("swap").addEventListener("click", () => choose(...chosen().reverse()));
  byId("clear").addEventListener("click", () => choose());
  byId("zoom").addEventListener("click", () => viewer?.frame(extentOf(shown, table)));
  byId("whole").addEventListener("click", () => viewer?.frame());
  for (const each of document.querySelectorAll(".pairs"))
    each.toggleAttribute("hidden", !ids.length);
  choose(); // The lists give rulings even if what follows fails for want of WebGL.

  viewer = createViewer(/** @type {HTMLCanvasElement} */ (byId("table")), { onPick });
  await viewer.show(table);
  viewer.frame(extentOf(saved, table));
  update();
  byId("trouble").remove();
}

unpack().then(start);
