import { button, confirming, doing } from "./actions.js";
import { get, isAdmin, path, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import {
  ago, badge, body, card, exactly, facts, heading, memberLink, pager, row, table, tabs, when,
} from "./parts.js";

const { a, pre, small } = html;

export function messageControls({ id, state, channel }) {
  const subject = `message ${id}`;
  const posting = (text, verb) => doing(text, "The message is on its way.",
    ["POST", path`outbox/${id}/${verb}`], { subject });
  const drop = () => confirming(`Drop ${subject}?`, "It will never be sent.", "Drop", async () => {
    await send("POST", path`outbox/${id}/cancel`);
    return `Message ${id} is dropped.`;
  });
  const isOpen = ["dead", "waiting"].includes(state);
  const isOver = !["waiting", "sending"].includes(state) && channel !== "webhook";
  return (isOpen || isOver) && row(
    isOpen && posting(state === "dead" ? "Retry" : "Send now", "retry"),
    isOver && posting("Send again", "resend"),
    isOpen && isAdmin() && button("Drop…", drop, { subject }));
}

export async function outboxPage({ fields, status: { outbox } }) {
  const page = await get("outbox", { ...fields, limit: 30 });
  return [
    heading("Outbox",
      ["Mail, texts, pushes and webhooks", fields.member && [" for ", memberLink(fields.member)],
        ", newest first."],
      !fields.member && tabs("outbox", fields, [
        ["", "All"], ["waiting", `Waiting ${format.number(outbox.waiting)}`],
        ["dead", `Dead letters ${format.number(outbox.dead)}`],
      ])),
    card(null, table([
      ["Message", ({ id, kind, channel }) =>
        [a({ href: path`#/outbox/${id}` }, `${kind} #${id}`), small(channel)]],
      ["State", (message) => badge(message.state)],
      ["Queued", (message) => when(message.created_at)],
      ["Member", (message) => memberLink(message.member), "name"],
      ["Result", (message) => message.state !== "sent" && [
        message.result, message.next_attempt_at && small("Next try ", ago(message.next_attempt_at)),
      ], "long"],
      ["Actions", (message) => messageControls(message), "actions"],
    ], page.items, fields.state === "dead" ? "There are no dead letters." : "Nothing is here."),
    pager("outbox", fields, page.next_cursor)),
  ];
}

export async function messagePage({ id }) {
  const message = await get(path`outbox/${id}`);
  return [
    heading(`${message.kind} #${message.id}`, message.result, messageControls(message)),
    card(null, body(facts({
      State: badge(message.state), Channel: message.channel, Member: memberLink(message.member),
      "Went to": message.sent_to ?? message.address, Queued: exactly(message.created_at),
      "Next try": exactly(message.next_attempt_at), Finished: exactly(message.finished_at),
      Expires: exactly(message.expires_at), "Message id": message.message_id,
    }))),
    card("Attempts", table([
      ["Attempt", (attempt) => attempt.attempt],
      ["Outcome", (attempt) => badge(attempt.outcome)],
      ["When", (attempt) => when(attempt.at)],
      ["The provider's answer", (attempt) => attempt.answer, "long"],
    ], message.history, "It has not been tried yet.")),
    message.values != null && card("Values", body(pre(JSON.stringify(message.values, null, 2)))),
  ];
}
