// What surrounds every page: the menu, the account and the clock.

import { button } from "./actions.js";
import { isAdmin } from "./api.js";
import { clockControls } from "./clock.js";
import { html, icon } from "./dom.js";
import * as format from "./format.js";

const { a, bdi, div, header, img, nav, p, small, span } = html;
const root = document.documentElement;

if (localStorage.theme) root.dataset.theme = localStorage.theme;

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const wanted = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  // Back at the system's own choice, the console follows the system again.
  for (const place of [root.dataset, localStorage]) {
    if (wanted === system) delete place.theme;
    else place.theme = wanted;
  }
}

export const brand = () =>
  div({ class: "brand" },
    img({ src: "/admin/files/icon.svg", alt: "", width: 28, height: 28 }), "Pacer");

const iconButton = (name, label, work) =>
  button(icon(name), work, { class: "quiet", "aria-label": label, title: label });

export class Shell {
  main = html.main();
  /** The address whose page `main` holds. */
  address = null;
  #links;
  #dead = span({ class: "count", hidden: true });
  #now = span({ class: "now" });
  #warning = span({ class: "muted", role: "status" });
  #sandbox = null;
  #live = button("Live", () => void (this.#live.ariaPressed = String(!this.isLive)),
    { class: "live", "aria-pressed": "true", title: "Refresh every five seconds" });

  constructor(actor, sections, signOut) {
    this.#links = new Map(sections.map((name) => [name,
      a({ href: `#/${name}` }, icon(name), format.words(name), name === "outbox" && this.#dead)]));
    this.element = div({ class: "shell" },
      header({ class: "side" },
        button("Skip to content", () => this.main.querySelector("h1")?.focus(), { class: "skip" }),
        div(brand(), nav({ "aria-label": "Main" }, [...this.#links.values()]),
          div({ class: "account" }, p(small("Signed in as"), bdi(actor)),
            iconButton("theme", "Switch between light and dark", switchTheme),
            iconButton("leave", "Sign out", signOut)))),
      div(
        html.section({ class: "bar", "aria-label": "Clock" }, this.#now, this.#warning, this.#live),
        this.main));
  }

  get isLive() {
    return this.#live.ariaPressed === "true";
  }

  show(status, section) {
    for (const [name, link] of this.#links) link.ariaCurrent = name === section ? "page" : null;
    this.#dead.hidden = status.outbox.dead === 0;
    this.#dead.replaceChildren(
      format.compact(status.outbox.dead), span({ class: "unseen" }, " dead"));
    this.#now.textContent = `${format.fullTime(status.now)} UTC`;
    this.warn("");
    if (!status.sandbox || this.#sandbox) return;
    this.#sandbox = span({ class: "demo", title: "A sandbox store" }, "DEMO");
    this.#now.before(this.#sandbox);
    if (isAdmin()) this.#now.after(clockControls(status));
  }

  warn(text) {
    if (this.#warning.textContent !== text) this.#warning.textContent = text;
  }
}
