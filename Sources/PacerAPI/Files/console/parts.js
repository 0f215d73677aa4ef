// The pieces that pages are made of.

import { isAdmin, path, query } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";

const { a, b, bdi, dd, div, dl, dt, footer, h1, h2, header, nav, p, section, small, span } = html;

const TONES = {
  succeeded: "good", sent: "good", active: "good", failed: "bad", dead: "bad", permanent: "bad",
  undeliverable: "bad", down: "bad", deleted: "bad", paused: "warn", retry: "warn",
  inactive: "warn", running: "busy", queued: "busy", waiting: "busy", sending: "busy",
  suspended: "bad", interrupted: "warn", "set aside": "bad",
};

const tone = (state) => TONES[state] ?? "";
export const badge = (state) => span({ class: `badge ${tone(state)}` }, format.words(state));
export const tierBadge = (tier) =>
  span({ class: `badge ${tier === "freemium" ? "" : "busy"}` }, format.words(tier));
export const muted = (text) => span({ class: "muted" }, text);
export const empty = (text) => p({ class: "empty" }, text);
export const body = (...content) => div({ class: "body stack" }, content);
export const row = (...content) => div({ class: "row" }, content);
export const jobLink = (name) => (isAdmin() ? a({ href: path`#/jobs/${name}` }, name) : b(name));
export const memberLink = (id, name) => id && a({ href: path`#/members/${id}` }, bdi(name ?? id));
export const exactly = (time) => time && `${format.second(time)} UTC`;

export const heading = (title, subtitle, ...actions) =>
  div({ class: "heading" },
    div(h1({ tabindex: -1 }, bdi(title)), subtitle && p(subtitle)),
    actions.length > 0 && row(actions));

/** `title` is text, or the text and something to stand opposite it. */
export function card(title, ...content) {
  const [text, aside] = [title].flat();
  return section({ class: "card" }, text && header(h2(text), aside), content);
}

export const tile = (label, value, note, { href, tone = "" } = {}) =>
  (href ? a : div)({ class: `card tile ${tone}`, href }, label, b(value), small(note));

export const ago = (time) =>
  time && html.time({ datetime: time, title: exactly(time) }, format.relative(time));

export const when = (time) => time && [ago(time), small(format.minute(time))];

export const facts = (fields) =>
  dl({ class: "facts" },
    Object.entries(fields).filter(([, value]) => value != null).map(([name, value]) =>
      div({ class: value.length > 18 && "long" }, dt(name), dd(value))));

/** A column is `[name, cell, class]`. The first one names its row. */
export function table(columns, items, whenEmpty) {
  if (items.length === 0) return empty(whenEmpty);
  const name = (text, kind) => (kind === "actions" ? span({ class: "unseen" }, text) : text);
  return html.table({ class: columns.length > 3 && "folding" },
    html.thead(html.tr(columns.map(([text, , kind]) =>
      html.th({ scope: "col", class: kind }, name(text, kind))))),
    html.tbody(items.map((item) => html.tr(columns.map(([text, cell, kind], index) =>
      index === 0
        ? html.th({ scope: "row", class: kind }, cell(item))
        : html.td({ class: kind, "data-label": text }, cell(item)))))));
}

/** Links that set `state` in the address. A choice is `[value, label]`. */
export const tabs = (page, fields, choices) =>
  nav({ class: "tabs", "aria-label": "Filter by state" }, choices.map(([state, label]) =>
    a({
      href: `#/${page}${query({ ...fields, state, cursor: null })}`,
      "aria-current": (fields.state ?? "") === state && "true",
    }, label)));

export function pager(page, fields, next, [first, onward] = ["Newest", "Older"]) {
  const link = (cursor, label) =>
    a({ class: "button", href: `#/${page}${query({ ...fields, cursor })}` }, label);
  const links = [fields.cursor && link(null, first), next && link(next, onward)].filter(Boolean);
  return links.length > 0 && footer(row(links));
}
