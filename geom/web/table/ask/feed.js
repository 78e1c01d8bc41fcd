// Keeps one part of the ruling up to date, with one request in flight at most.
import { askerNow } from "./asker.js";
import { asking } from "./question.js";
import { refusal } from "./words.js";
import { el, present } from "../shell/dom.js";
import { MarkLayer } from "./marks.js";
import { emit } from "../shell/state.js";

/** @import { Asker, Drawn, Finding, Job } from "./types.js" */

/**
 * @typedef {object} Request
 * @property {Job} job
 * @property {(signal: AbortSignal) => Asker} asker
 * @property {string} topic All that the answer depends on, but for where the pointer is.
 * @property {string} spot Where the pointer is.
 */

const GRACE = 400; // Milliseconds for which an answer may trail the pointer before it fades.

/** Replaces only the children that differ, which saves most of the painting during a drag.
 * @param {HTMLElement} parent @param {(Node | string)[]} children */
function renew(parent, children) {
  const old = [...parent.childNodes];
  for (const [i, child] of children.entries()) {
    if (!old[i]) parent.append(child);
    else if (
      old[i] !== child &&
      !(child instanceof Element && old[i].isEqualNode(child) && !child.querySelector("button"))
    )
      old[i].replaceWith(child); // Equal buttons may do different things.
  }
  for (const each of old.slice(children.length)) each.remove();
}

/** @type {(a: Request | null, b: Request | null) => boolean} */
const isSame = (a, b) => a?.topic === b?.topic && a?.spot === b?.spot;

/** @type {(milliseconds: number) => Promise<void>} */
const pause = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** A minor job takes a small share of the time, however slow the machine is.
 * @type {(milliseconds: number) => number} */
const restAfter = (milliseconds) => Math.min(Math.max(3 * milliseconds, 100), 300);

/**
 * An answer on another topic is never shown. One that the pointer has moved on from is shown, since
 * during a drag all are: it names its position, and fades unless a newer one follows at once.
 */
export class Feed {
  element = el("div", { className: "finding" });
  /** @type {Drawn[]} */
  drawn = [];
  #layer = new MarkLayer();
  /** @type {Request | null} */
  #wanted = null;
  /** @type {Request | null} */
  #shown = null;
  /** @type {AbortController | null} */
  #flight = null;
  #freshness = "fresh";
  #fading = 0;
  #onDrawn;

  /** @param {string} kind @param {() => void} onDrawn */
  constructor(kind, onDrawn) {
    this.element.dataset.kind = kind;
    this.#onDrawn = onDrawn;
  }

  /** @param {Job | undefined} job @param {string} topic @param {string} spot */
  want(job, topic, spot) {
    const wanted = job ? { job, topic, spot: job.isStill ? "" : spot, asker: askerNow() } : null;
    const isNewTopic = wanted?.topic !== this.#wanted?.topic;
    if (job?.patience && !isSame(wanted, this.#wanted)) this.#flight?.abort(); // It may be slow.
    this.#wanted = wanted;
    if (isNewTopic) this.#forget();
    if (isNewTopic && !wanted) this.element.replaceChildren();
    this.#sayHowFresh();
    if (!this.#flight) this.#catchUp();
  }

  /** An answer that was refused is asked for again, since the server may have come back. */
  retry() {
    if (this.element.querySelector(".error")) this.#shown = null;
  }

  #forget() {
    this.#flight?.abort();
    this.#shown = null;
    this.#draw([]);
  }

  async #catchUp() {
    while (this.#wanted && !isSame(this.#wanted, this.#shown)) {
      this.#flight = new AbortController();
      const request = this.#wanted,
        { signal } = this.#flight;
      if (request.job.patience) await pause(request.job.patience);
      if (request.job.patience && !isSame(request, this.#wanted)) continue;
      const started = performance.now();
      const finding = await request.job
        .run(request.asker(signal))
        .catch((error) => ({ words: [refusal(error)] }));
      if (signal.aborted) continue;
      this.#show(request, finding);
      if (request.job.isMinor) await pause(restAfter(performance.now() - started));
      else if (request.job.period) await pause(started + request.job.period - performance.now());
    }
    this.#flight = null;
  }

  /** @param {Request} request @param {Finding} finding */
  #show(request, { words, drawn = [], outcome }) {
    this.#shown = request;
    renew(this.element, present(words));
    this.#draw(drawn);
    this.#setFreshness("fresh");
    this.#sayHowFresh();
    if (outcome && isSame(request, this.#wanted)) emit("outcome", outcome);
  }

  /** @param {Drawn[]} drawn */
  #draw(drawn) {
    if (!drawn.length && !this.drawn.length) return;
    this.drawn = drawn;
    this.#layer.show(drawn.flatMap((each) => each.plan ?? []));
    this.#onDrawn();
  }

  #sayHowFresh() {
    const isLeftBehind = asking.isSettling && this.#wanted && !this.#wanted.job.isStill;
    if (isSame(this.#wanted, this.#shown) && !isLeftBehind) this.#setFreshness("fresh");
    else if (!this.#shown) this.#setFreshness("waiting");
    else if (this.#freshness === "fresh") this.#setFreshness("behind");
  }

  /** @param {"fresh" | "behind" | "stale" | "waiting"} freshness */
  #setFreshness(freshness) {
    if (freshness === this.#freshness) return;
    this.#freshness = freshness;
    clearTimeout(this.#fading);
    if (freshness === "behind") this.#fading = setTimeout(() => this.#setFreshness("stale"), GRACE);
    this.element.ariaBusy = String(freshness !== "fresh");
    this.element.classList.toggle("waiting", freshness === "waiting");
    this.element.classList.toggle("stale", freshness === "stale");
    this.#layer.fade(freshness === "stale");
  }
}
