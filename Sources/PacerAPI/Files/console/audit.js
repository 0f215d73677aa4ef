import { get } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { card, heading, memberLink, muted, pager, table, when } from "./parts.js";

const { bdi, div, small } = html;
const fieldsOf = (value) =>
  (value?.constructor === Object ? value : value == null ? {} : { value });
const show = (value) => bdi(value == null ? "none" : format.plain(value));

/** Only the fields that differ. */
function change(entry) {
  const [before, after] = [entry.before, entry.after].map(fieldsOf);
  return Object.keys({ ...before, ...after })
    .filter((name) => format.plain(before[name] ?? null) !== format.plain(after[name] ?? null))
    .map((name) => div(muted(`${name} `), name in before && [show(before[name]), " → "],
      show(after[name])));
}

export async function auditPage({ fields }) {
  const page = await get("audit", { member: fields.member, cursor: fields.cursor, limit: 30 });
  return [
    heading("Audit log", ["What was changed by hand",
      fields.member && [" for ", memberLink(fields.member)], ", newest first."]),
    card(null, table([
      ["Action", (entry) => [entry.action, small(memberLink(entry.member) ?? bdi(entry.subject))]],
      ["By", (entry) => bdi(entry.actor)],
      ["When", (entry) => when(entry.at)],
      ["Change", change, "long"],
    ], page.items, "Nothing has been changed by hand."), pager("audit", fields, page.next_cursor)),
  ];
}
