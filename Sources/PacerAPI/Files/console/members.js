import { get, query } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { ago, badge, card, heading, memberLink, pager, table, tierBadge } from "./parts.js";

const { bdi, form, input, small } = html;
const PAGE = 30;
const MOST_REQUESTS = 50;

/** A request looks through only so many members, so it may take several to find the first. */
async function find({ search, cursor }) {
  const address = location.hash;
  for (let requests = 1; ; requests += 1) {
    const page = await get("members", { search, cursor, limit: PAGE });
    cursor = page.next_cursor;
    const isOver = page.items.length > 0 || !cursor || requests === MOST_REQUESTS;
    if (isOver || address !== location.hash) return page;
  }
}

export async function membersPage({ fields, status }) {
  const page = await find(fields);
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = `#/members${query({ search: event.target.elements.search.value.trim() })}`;
  };
  return [
    heading("Members", `${format.number(status.members)} in all. Open one to help them.`),
    form({ class: "search", role: "search", onsubmit },
      input({
        type: "search", name: "search", value: fields.search, "aria-label": "Search members",
        placeholder: "Name, id, email or phone",
      }),
      html.button({ class: "primary" }, "Search")),
    card(null, table([
      ["Member", (member) => [memberLink(member.id, member.name), small(bdi(member.id))]],
      ["Contact", (member) => member.email ?? member.phone, "long"],
      ["Role", ({ role, status }) =>
        [format.words(role), status !== "active" && [" ", badge(status)]]],
      ["Tier", (member) => tierBadge(member.tier)],
      ["Time zone", (member) => member.timezone, "minor"],
      ["Joined", (member) => ago(member.joined_at), "minor"],
    ], page.items, page.next_cursor ? "Nobody matches so far." : "Nobody matches."),
    pager("members", fields, page.next_cursor, ["First", fields.search ? "Look further" : "Next"])),
  ];
}
