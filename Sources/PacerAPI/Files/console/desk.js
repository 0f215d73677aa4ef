// The lists that the support desk works from.

import { asking, button, confirming, doing, field } from "./actions.js";
import { get, isAdmin, path, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import {
  badge, card, heading, jobLink, memberLink, pager, row, table, tabs, when,
} from "./parts.js";

const { bdi, small } = html;
const limit = 30;

const hide = ({ id }) => asking(`Hide rating ${id}?`, "Hide", async ({ reason }) => {
  await send("POST", path`ratings/${id}/hide`, { reason });
  return "It no longer counts in the coach's figures.";
}, field("Reason", { name: "reason" }));

export async function ratingsPage({ fields }) {
  const page = await get("ratings", { ...fields, limit });
  return [
    heading("Ratings", "Newest first. Coaches see only their averages."),
    card(null, table([
      ["Stars", ({ stars, source }) => [`${stars} of 5`, small(source)]],
      ["Member", (rating) => memberLink(rating.member), "name"],
      ["Coach", (rating) => memberLink(rating.coach), "name"],
      ["When", (rating) => when(rating.at)],
      ["Comment", ({ comment }) => comment && bdi(comment), "long"],
      ["Actions", (rating) => (rating.hidden_at ? badge("hidden") : isAdmin() &&
        row(button("Hide…", () => hide(rating), { subject: `rating ${rating.id}` }))), "actions"],
    ], page.items, "Nobody has given a rating."), pager("ratings", fields, page.next_cursor)),
  ];
}

export const allowAgain = ({ address, channel }) =>
  doing("Allow again", `Messages go to ${address} again.`,
    ["POST", "suppressions/remove", { address, channel }], { subject: `${channel} to ${address}` });

const suppress = () => asking("Suppress an address", "Suppress", async (fields) => {
  const { address } = await send("POST", "suppressions", fields);
  return `Nothing more goes to ${address}.`;
}, field("Email or phone", { name: "address" }));

export async function suppressionsPage({ fields }) {
  const page = await get("suppressions", { ...fields, limit });
  return [
    heading("Suppressions", "Addresses to which nothing is sent, newest first.",
      isAdmin() && button("Suppress…", suppress)),
    card(null, table([
      ["Address", ({ address, channel }) => [bdi(address), small(channel)]],
      ["Member", (entry) => memberLink(entry.member), "name"],
      ["Since", (entry) => when(entry.at)],
      ["Reason", (entry) => entry.reason, "long"],
      ["Actions", (entry) => row(allowAgain(entry)), "actions"],
    ], page.items, "No address is suppressed."), pager("suppressions", fields, page.next_cursor)),
  ];
}

function rejectedControls({ id }) {
  const subject = `row ${id}`;
  const discard = () => confirming(`Discard ${subject}?`, "What it reports is never applied.",
    "Discard", async () => {
      await send("DELETE", path`rejected/${id}`);
      return `Row ${id} is discarded.`;
    });
  return row(
    doing("Retry", `Row ${id} is tried again.`, ["POST", path`rejected/${id}/retry`], { subject }),
    button("Discard…", discard, { subject }));
}

const REJECTED = [
  ["Row", ({ id, inbox }) => `${inbox} #${id}`],
  ["Member", (entry) => memberLink(entry.member), "name"],
  ["Rejected", (entry) => when(entry.rejected_at)],
  ["Reason", (entry) => entry.reason, "long"],
  ["Actions", (entry) => isAdmin() && rejectedControls(entry), "actions"],
];

const SET_ASIDE = [
  ["Job", (entry) => jobLink(entry.job)],
  ["Member", (entry) => memberLink(entry.member), "name"],
  ["Set aside", (entry) => when(entry.at)],
  ["Reason", (entry) => entry.reason, "long"],
  ["Actions", ({ job }) => isAdmin() && row(doing("Run", `${job} tries its rows again.`,
    ["POST", path`jobs/${job}/run`], { subject: job })), "actions"],
];

export async function stuckPage({ fields, status }) {
  const isAside = fields.state === "set-aside";
  const page = await get(isAside ? "set-aside" : "rejected", { cursor: fields.cursor, limit });
  return [
    heading("Stuck rows",
      isAside ? "Rows that a job could not settle." : "The app's rows that an inbox refused.",
      tabs("stuck", fields, [
        ["", `Rejected ${format.number(status.inbox.rejected)}`],
        ["set-aside", `Set aside ${format.number(status.set_aside)}`],
      ])),
    card(null, table(isAside ? SET_ASIDE : REJECTED, page.items, "Nothing is stuck here."),
      pager("stuck", fields, page.next_cursor, ["First", "Next"])),
  ];
}
