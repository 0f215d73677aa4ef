import { button } from "./actions.js";
import { get, path, query, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import {
  ago, badge, body, card, empty, facts, heading, jobLink, memberLink, muted, pager, table, tone,
} from "./parts.js";

const { a, bdi, div, form, input, li, ol, p, small } = html;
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
    heading("Members", `${format.number(status.members)} in all. Open one to see what happened.`),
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
      ["Tier", (member) => badge(member.tier)],
      ["Time zone", (member) => member.timezone, "minor"],
      ["Joined", (member) => ago(member.joined_at), "minor"],
    ], page.items, page.next_cursor ? "Nobody matches so far." : "Nobody matches."),
    pager("members", fields, page.next_cursor, ["First", fields.search ? "Look further" : "Next"])),
  ];
}

function past({ history, messages }) {
  const entries = [
    ...history.map(({ at, local, type, text }) => ({
      at, item: li({ class: type === "audit" && "warn" }, small(local, " · ", type), text),
    })),
    ...messages.map(({ id, created_at: at, local, kind, channel, state, text }) => ({
      at,
      item: li({ class: tone(state) }, small(local, " · ", channel),
        p(a({ href: path`#/outbox/${id}` }, kind), ": ", text)),
    })),
  ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)).reverse();
  if (entries.length === 0) return empty("Nothing has happened yet.");
  return body(ol({ class: "timeline" }, entries.map(({ item }) => item)));
}

function future({ upcoming }) {
  if (upcoming.length === 0) return empty("No deadline is set.");
  return body(ol({ class: "timeline coming" }, upcoming.map((next) =>
    li({ class: next.paused && "warn" }, small(next.local, " · ", ago(next.due_at)),
      p(jobLink(next.job), next.paused && [" ", badge("paused")], ": ", next.rule)))));
}

export async function memberPage({ id }) {
  const report = await get(path`members/${id}/explain`);
  const { member, summary } = report;
  const unlock = async () => {
    await send("POST", path`members/${id}/unlock`);
    return "The lockout has ended.";
  };
  return [
    heading(member.name ?? member.id, summary.join(" "),
      summary.some((line) => line.startsWith("Is locked out")) && button("Unlock", unlock),
      a({ class: "button", href: `#/audit${query({ member: id })}` }, "Changes by hand")),
    card(null, body(facts({
      Id: member.id, Email: member.email, Phone: member.phone, Tier: badge(member.tier),
      Status: badge(member.status), Role: format.words(member.role),
      Coach: memberLink(member.coach), "Time zone": member.timezone, Joined: ago(member.joined_at),
    }))),
    div({ class: "pair uneven" },
      card(["What happened", muted("Newest first, in their time zone")], past(report)),
      card("What comes next", future(report))),
  ];
}
