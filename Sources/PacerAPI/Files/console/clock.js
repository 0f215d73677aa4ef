// A sandbox's fake clock, which only goes forward.

import { button, checkbox, confirming, dialog, field, form, submit } from "./actions.js";
import { get, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";

const { div, small } = html;
const STEPS = { "+15 min": "15m", "+1 hour": "1h", "+1 day": "1d", "+1 week": "7d" };

async function move(where) {
  const { now } = await send("POST", "clock", where);
  return `The clock is at ${format.fullTime(now)} UTC, and all that was due is done.`;
}

async function chooseTime() {
  const value = (await get("clock")).now.slice(0, 16);
  const go = async ({ to, jump }) => {
    const news = await move({ to: `${to}Z`, jump: Boolean(jump) });
    element.close();
    return news;
  };
  const element = dialog("Move the clock", form(go,
    field("Time in UTC", { name: "to", type: "datetime-local", value, min: value }),
    checkbox(["Jump there at once", small("As after an outage, so that jobs find their work late")],
      { name: "jump" }),
    div({ class: "row end" }, submit("Move"))), "narrow");
}

const reset = () => confirming(
  "Reset the demo?", "Every change since it was made is lost, and the clock goes back.", "Reset",
  async () => {
    await send("POST", "demo/reset");
    return "The demo is being reset.";
  });

export const clockControls = (status) =>
  div({ class: "row", role: "group", "aria-label": "Move the fake clock" },
    Object.entries(STEPS).map(([text, advance]) => button(text, () => move({ advance }))),
    button("Go to…", chooseTime),
    status.demo && button("Reset…", reset));
