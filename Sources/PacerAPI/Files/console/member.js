// One member: where they stand, what happened to them, and what staff can do.

import { get, isAdmin, path, query } from "./api.js";
import { allowAgain } from "./desk.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import { controls, endGrant, undoDeletion } from "./member-actions.js";
import { messageControls } from "./outbox.js";
import {
  ago, badge, body, card, empty, facts, heading, jobLink, memberLink, muted, row, table, tierBadge,
  when,
} from "./parts.js";

const { a, bdi, div, li, ol, p, small, span } = html;
const MESSAGES_SHOWN = 8;

function past({ history }) {
  if (history.length === 0) return empty("Nothing has happened yet.");
  return body(ol({ class: "timeline" }, history.toReversed().map(({ local, type, text }) =>
    li({ class: type === "audit" && "warn" }, small(local, " · ", type), text))));
}

function future({ upcoming }) {
  if (upcoming.length === 0) return empty("No deadline is set.");
  return body(ol({ class: "timeline coming" }, upcoming.map((next) =>
    li({ class: next.paused && "warn" }, small(next.local, " · ", ago(next.due_at)),
      p(jobLink(next.job), next.paused && [" ", badge("paused")], ": ", next.rule)))));
}

function allowances({ id, quota, overrides }) {
  const { messages, calls, resets_at } = quota;
  const meters = { messages: { ...messages, resets_at }, calls: { ...calls, resets_at } };
  return div({ class: "pair" },
    card("Quotas", table([
      ["Meter", ([name]) => format.words(name)],
      ["Used", ([, { used, limit }]) => used + (limit == null ? ", no limit" : ` of ${limit}`)],
      ["Resets", ([, meter]) => when(meter.resets_at)],
    ], Object.entries({ ...meters, ...quota.meters }))),
    card("Grants", table([
      ["Grant", ({ kind, amount }) => format.words(kind) + (amount ? ` +${amount}` : "")],
      ["Ends", (grant) => when(grant.expires_at)],
      ["Actions", (grant) => row(endGrant(id, grant)), "actions"],
    ], overrides, "Nothing extra is granted.")));
}

const mail = (id, messages) =>
  card(["Latest messages", a({ href: `#/outbox${query({ member: id })}` }, "All their messages")],
    table([
      ["Message", ({ id, kind, channel }) =>
        [a({ href: path`#/outbox/${id}` }, `${kind} #${id}`), small(channel)]],
      ["State", (message) => badge(message.state)],
      ["Queued", (message) => when(message.created_at)],
      ["Went to", ({ sent_to, state, result }) =>
        [sent_to && bdi(sent_to), state !== "sent" && small(result)], "long"],
      ["Actions", (message) => messageControls(message), "actions"],
    ], messages, "Nothing has been sent to them."));

const notice = (tone, text, action) => div({ class: `notice row ${tone}` }, span(text), action);

export async function memberPage({ id }) {
  const report = await get(path`members/${id}/explain`);
  const { member, summary } = report;
  const isDeleted = member.status === "deleted";
  const [standing, deletion, messages, suppressed] = await Promise.all([
    !isDeleted && get(path`/v1/members/${id}`), isDeleted && get("/v1/deletions", { member: id }),
    get("outbox", { member: id, limit: MESSAGES_SHOWN }), get("suppressions", { member: id }),
  ]);
  return [
    heading(member.name ?? member.id, summary.join(" "),
      a({ class: "button", href: `#/audit${query({ member: id })}` }, "Changes by hand")),
    deletion && notice("bad", `Their data is purged on ${format.minute(deletion.purge_at)} UTC.`,
      undoDeletion(deletion)),
    suppressed.items.map((entry) => notice("warn",
      `Nothing goes to ${entry.address} by ${entry.channel}: ${entry.reason}`, allowAgain(entry))),
    card(null, body(facts({
      Id: member.id, Email: member.email, Phone: member.phone, Tier: tierBadge(member.tier),
      Status: badge(member.status), Role: format.words(member.role),
      Coach: memberLink(member.coach), "Time zone": member.timezone, Language: member.locale,
      Joined: ago(member.joined_at),
    })), standing && html.footer(isAdmin() || member.role !== "admin"
      ? row(controls(standing, summary)) : muted("Only an admin can change an admin."))),
    standing && allowances(standing),
    mail(id, messages.items),
    div({ class: "pair uneven" },
      card(["What happened", muted("Newest first, in their time zone")], past(report)),
      card("What comes next", future(report))),
  ];
}
