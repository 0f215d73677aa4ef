import { button, confirming } from "./actions.js";
import { get, path, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import {
  ago, badge, body, card, exactly, facts, heading, memberLink, pager, row, table, tabs, when,
} from "./parts.js";

const { a, pre, small } = html;

function controls({ id, state }, kind) {
  const subject = `message ${id}`;
  const retry = async () => {
    await send("POST", path`outbox/${id}/retry`);
    return `Message ${id} is on its way.`;
  };
  const drop = () => confirming(`Drop ${subject}?`, "It will never be sent.", "Drop", async () => {
    await send("POST", path`outbox/${id}/cancel`);
    return `Message ${id} is dropped.`;
  });
  return ["dead", "waiting"].includes(state) && row(
    button(state === "dead" ? "Retry" : "Send now", retry, { subject, class: kind }),
    button("Drop…", drop, { subject }));
}

export async function outboxPage({ fields, status: { outbox } }) {
  const page = await get("outbox", { state: fields.state, cursor: fields.cursor, limit: 30 });
  return [
    heading("Outbox", "Mail, texts, pushes and webhooks, newest first.", tabs("outbox", fields, [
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
      ["Actions", (message) => controls(message), "actions"],
    ], page.items, fields.state === "dead" ? "There are no dead letters." : "Nothing is here."),
    pager("outbox", fields, page.next_cursor)),
  ];
}

export async function messagePage({ id }) {
  const message = await get(path`outbox/${id}`);
  return [
    heading(`${message.kind} #${message.id}`, message.result, controls(message, "primary")),
    card(null, body(facts({
      State: badge(message.state), Channel: message.channel, Member: memberLink(message.member),
      Address: message.address, Queued: exactly(message.created_at),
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
