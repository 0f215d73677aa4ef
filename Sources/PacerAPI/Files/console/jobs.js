import { button } from "./actions.js";
import { get, path, query, send } from "./api.js";
import { latenessChart, latenessInWords, sparkline } from "./charts.js";
import { html } from "./dom.js";
import { dryRun } from "./dry-run.js";
import * as format from "./format.js";
import {
  ago, badge, body, card, exactly, facts, heading, jobLink, muted, row, table, tabs, when,
} from "./parts.js";
import { runsTable } from "./runs.js";

const { a, small } = html;
const RECENT = 20;
const FILTERS = new Map(Object.entries({
  "": () => true,
  failing: (job) => job.last_run?.state === "failed",
  paused: (job) => job.state === "paused",
}));

async function run(name) {
  const answer = await send("POST", path`jobs/${name}/run`);
  if ("run" in answer) return `${name} is queued.`;
  return answer.items
    ? `${name} settled ${format.counting(answer.items, "item")}.` : `${name} had nothing due.`;
}

function controls({ name, state }, kind) {
  const verb = state === "paused" ? "resume" : "pause";
  const toggle = async () => {
    await send("POST", path`jobs/${name}/${verb}`);
    return `${name} is ${verb}d.`;
  };
  return [
    button("Run", () => run(name), { subject: name, class: kind }),
    button("Dry run", () => dryRun(name), { subject: name }),
    state !== "disabled" &&
      button(format.words(verb), toggle, { subject: name, "data-key": `pause ${name}` }),
  ];
}

const lastRun = ({ last_run: run }) =>
  run ? a({ href: path`#/runs/${run.id}` }, badge(run.state), small(ago(run.started_at)))
    : muted("Never");

export async function jobsPage({ fields }) {
  const { items } = await get("jobs", { recent: RECENT });
  items.sort((first, second) => first.built_in - second.built_in);
  const choices = [...FILTERS].map(([state, test]) =>
    [state, `${format.words(state || "all")} ${items.filter(test).length}`]);
  return [
    heading("Jobs", "What each did last, and when it acts next.", tabs("jobs", fields, choices)),
    card(null, table([
      ["Job", (job) => [
        jobLink(job.name), job.state !== "active" && [" ", badge(job.state)],
        small(job.description),
      ]],
      ["Last run", lastRun],
      ["Next run", (job) => when(job.next_due_at) ?? muted("Nothing due")],
      ["Lateness", (job) => sparkline(job.recent, RECENT)],
      ["Actions", (job) => row(controls(job)), "actions"],
    ], items.filter(FILTERS.get(fields.state) ?? Boolean), "No job is in this state.")),
  ];
}

export async function jobPage({ id, status }) {
  const { items: runs } = await get("runs", { job: id, limit: 60 });
  const job = status.jobs.find(({ name }) => name === id);
  return [
    heading(job.name, job.description, controls(job, "primary")),
    card(null, body(facts({
      State: badge(job.state), "Last run": ago(job.last_run?.started_at) ?? "Never",
      "Next run": exactly(job.next_due_at) ?? "Nothing due", Runs: format.words(job.when),
      "Paused until": exactly(job.paused_until), "Rows set aside": job.set_aside || null,
    }))),
    card(["Lateness", muted(latenessInWords(runs))], body(latenessChart(runs))),
    runs.length > 0 && card(
      ["Latest runs", a({ href: `#/runs${query({ job: id })}` }, "All its runs")],
      runsTable(runs.slice(0, 15))),
  ];
}
