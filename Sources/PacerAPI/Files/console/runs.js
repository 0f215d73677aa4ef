import { button, confirming } from "./actions.js";
import { get, path, query, send } from "./api.js";
import { html } from "./dom.js";
import * as format from "./format.js";
import {
  badge, body, card, exactly, facts, heading, jobLink, muted, pager, row, table, tabs, when,
} from "./parts.js";

const { a, option, pre, select, small } = html;
const spanOrNothing = (milliseconds) => (milliseconds == null ? null : format.span(milliseconds));
const duration = (run) => spanOrNothing(format.between(run.started_at, run.finished_at));
const outcome = (run) =>
  run.result ?? (run.items == null ? null : format.counting(run.items, "item"));

export const runsTable = (runs) => table([
  ["Run", (run) => [
    a({ href: path`#/runs/${run.id}` }, `${run.job} #${run.id}`), small(format.words(run.trigger)),
  ]],
  ["State", (run) => badge(run.state)],
  ["When", (run) => when(run.started_at ?? run.run_at ?? run.scheduled_at)],
  ["Late by", (run) => spanOrNothing(format.lateness(run)), "number"],
  ["Took", duration, "number minor"],
  ["Result", outcome, "long"],
], runs, "There are no such runs.");

export async function runsPage({ fields, status }) {
  const { job, state, cursor } = fields;
  const page = await get("runs", { job, state, cursor, limit: 30 });
  const choose = ({ target }) => (location.hash = `#/runs${query({ job: target.value, state })}`);
  return [
    heading("Runs", "Newest first.",
      tabs("runs", fields, [["", "All"], ["failed", "Failed"]]),
      select({ "aria-label": "Show the runs of", onchange: choose },
        option({ value: "" }, "Every job"),
        status.jobs.map(({ name }) => option({ selected: name === job }, name)))),
    card(null, runsTable(page.items), pager("runs", fields, page.next_cursor)),
  ];
}

/** Only a task can be retried as itself. Any other run is followed by a new one. */
async function retry(run) {
  if (run.trigger === "task") {
    await send("POST", path`tasks/${run.id}/retry`);
    return "The task is queued again.";
  }
  const answer = await send("POST", path`jobs/${run.job}/run`, { payload: run.payload });
  if (answer.run) location.hash = path`#/runs/${answer.run.id}`;
}

function controls(run) {
  const cancel = () => confirming(
    "Cancel this run?", "A command that is under way is stopped.", "Cancel the run", async () => {
      await send("POST", path`runs/${run.id}/cancel`);
      return "The run is cancelled.";
    });
  if (["queued", "running"].includes(run.state)) return button("Cancel…", cancel);
  return ["failed", "cancelled"].includes(run.state) &&
    button(run.trigger === "task" ? "Retry" : "Run again", () => retry(run), { class: "primary" });
}

const attempt = (attempt) =>
  card([`Attempt ${attempt.attempt}`, row(muted(attempt.result), badge(attempt.state))], body(
    attempt.output ? pre(attempt.output) : muted("It printed nothing."),
    small(`Started ${exactly(attempt.started_at)}, and took ${duration(attempt)}.`)));

const TAIL_EVERY = 1000;
let tailTimer = null;

/** The end of the output, which is fetched more often than a page usually is. */
function underWay(run) {
  tailTimer = setTimeout(() => dispatchEvent(new Event("refresh")), TAIL_EVERY);
  return card([`Attempt ${run.attempts}`, badge(run.state)], body(
    run.output ? pre(run.output.split("\n").slice(-41).join("\n"))
      : muted("It has printed nothing yet."),
    small(`These are its last lines so far. "pacer logs ${run.id}" prints them all.`)));
}

export async function runPage({ id }) {
  const run = await get(path`runs/${id}`);
  clearTimeout(tailTimer);
  return [
    heading(`${run.job} #${run.id}`, outcome(run), controls(run)),
    card(null, body(facts({
      State: badge(run.state), Job: jobLink(run.job), Trigger: format.words(run.trigger),
      "Late by": spanOrNothing(format.lateness(run)), Took: duration(run), Attempts: run.attempts,
      Scheduled: exactly(run.scheduled_at), Started: exactly(run.started_at),
      "Next attempt": run.state === "queued" ? exactly(run.run_at) : null,
      "Unique key": run.unique_key,
    }))),
    run.state === "running" && underWay(run),
    run.history.toReversed().map(attempt),
    run.payload != null && card("Payload", body(pre(JSON.stringify(run.payload, null, 2)))),
  ];
}
