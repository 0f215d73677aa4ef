// What staff can do for one member.

import { asking, button, checkbox, choice, confirming, doing, field } from "./actions.js";
import { get, path, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";

const { a, p, small } = html;
const UNLOCKS = [["attachments", "Attachments"], ["nutrition", "The nutrition plan"]];
const EDITABLE = {
  name: "Name", email: "Email", phone: "Phone", timezone: "Time zone", locale: "Language",
};

const own = ({ id }) => path`/v1/members/${id}`;
const called = (member) => member.name ?? member.id;
const optional = (text, attributes) => field(text, { required: false, ...attributes });

const edit = (member) => asking(`Edit ${called(member)}`, "Save", async (fields) => {
  const changes = Object.entries(fields).filter(([name, text]) => text !== (member[name] ?? ""));
  if (changes.length === 0) return "Nothing was changed.";
  await send("PATCH", own(member), Object.fromEntries(changes));
  return `Saved ${format.counting(changes.length, "change")}.`;
}, Object.entries(EDITABLE).map(([name, text]) => optional(text, { name, value: member[name] })));

function grant(member) {
  const meters = ["messages", "calls", ...Object.keys(member.quota.meters)];
  asking(`Grant to ${called(member)}`, "Grant", async ({ kind, amount, days, reason }) => {
    await send("POST", path`members/${member.id}/overrides`, {
      kind, amount: meters.includes(kind) ? Number(amount) : null, expires_in: `${days}d`,
      reason: reason || null,
    });
    return "It is granted.";
  },
  choice("What", "kind", [...meters.map((name) => [name, `Extra ${name}`]), ...UNLOCKS]),
  field("How many, if extra", { name: "amount", type: "number", min: 1, value: 1 }),
  field("For how many days", { name: "days", type: "number", min: 1, value: 7 }),
  optional("Reason", { name: "reason" }));
}

async function changeTier(member) {
  const { tiers, order } = await get("tiers");
  asking(`Change the tier of ${called(member)}`, "Change", async ({ tier, atOnce }) => {
    const { next_tier: next, renews_at: renewal } = atOnce
      ? await send("PATCH", own(member), { tier })
      : await send("PUT", `${own(member)}/subscription`, { tier });
    const { name } = tiers[tier];
    return next ? `They move to ${name} on ${format.day(renewal)}.` : `They are on ${name}.`;
  },
  choice("Tier", "tier", order.map((tier) => [tier, tiers[tier].name ?? tier]), member.tier),
  checkbox(["Downgrade at once", small("Otherwise a lower tier waits for the renewal")],
    { name: "atOnce" }),
  p(small("No payment is taken or refunded.")));
}

const changeCoach = (member) =>
  asking(`Change the coach of ${called(member)}`, "Change", async (fields) => {
    const coach = fields.coach.trim();
    await (coach ? send("PATCH", own(member), { coach }) : send("DELETE", `${own(member)}/coach`));
    return coach ? "They have a new coach." : "They have no coach.";
  }, optional("The coach's id, or nothing", { name: "coach", value: member.coach }));

const suspend = (member) => asking(`Suspend ${called(member)}?`, "Suspend", async ({ reason }) => {
  await send("PUT", path`members/${member.id}/suspension`, { reason });
  return "They are suspended.";
}, p("They are signed out and told. Calls ahead are cancelled; a subscription goes on."),
field("Reason, which they see only in an export of their data", { name: "reason" }));

const remove = (member) => confirming(`Delete ${called(member)}?`,
  "They are signed out and their calls are cancelled. Until the purge, this can be undone.",
  "Delete", async () => {
    await send("DELETE", own(member));
    return "They are deleted.";
  });

export const endGrant = (id, grant) => doing("End", "The grant has ended.",
  ["DELETE", path`members/${id}/overrides/${grant.id}`], { subject: `the grant of ${grant.kind}` });

export const undoDeletion = ({ reference }) =>
  doing("Undo the deletion", "They are back.", ["DELETE", path`/v1/deletions/${reference}`]);

export function controls(member, summary) {
  const { id } = member;
  const opening = (text, open) => button(text, () => open(member));
  return [
    summary.some((line) => line.startsWith("Is locked out")) && doing("Unlock",
      "The lockout has ended.", ["POST", path`members/${id}/unlock`], { class: "primary" }),
    opening("Edit…", edit), opening("Grant…", grant), opening("Change tier…", changeTier),
    opening("Change coach…", changeCoach),
    doing("Invite", "The invitation is on its way.", ["POST", `${own(member)}/invite`]),
    a({ class: "button", href: `${own(member)}/export`, download: `${id}.json` }, "Export"),
    member.suspended_at
      ? doing("Lift the suspension", "The suspension is lifted.",
        ["DELETE", path`members/${id}/suspension`])
      : opening("Suspend…", suspend),
    opening("Delete…", remove),
  ];
}
