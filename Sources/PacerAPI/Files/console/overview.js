import { get, getLoad, path } from "./api.js";
import { latenessChart, latenessInWords, loadChart } from "./charts.js";
import { html, icon } from "./dom.js";
import * as format from "./format.js";
import { ago, badge, body, card, heading, jobLink, muted, table, tile } from "./parts.js";

const { a, div, h2, header, li, section, small, span, ul } = html;
const LISTED = 6;

/** The page on which a finding can be dealt with, if there is one. */
function destination({ check, detail }, jobs) {
  if (check === "outbox") return "#/outbox?state=dead";
  if (check === "inbox") return "#/stuck";
  if (check === "set-aside") return "#/stuck?state=set-aside";
  if (check === "channels") return "#/outbox?state=waiting";
  const job = check === "jobs" && jobs.find(({ name }) => detail.startsWith(`${name} `));
  if (!job) return null;
  return detail.startsWith(`${job.name} failed`)
    ? path`#/runs/${job.last_run.id}` : path`#/jobs/${job.name}`;
}

function health({ findings, stall, jobs }) {
  const stalled = { level: "fail", detail: `The scheduler is doing no work: ${stall}` };
  const all = stall ? [stalled, ...findings] : findings;
  const tone = all.some(({ level }) => level === "fail") ? "bad" : all.length ? "warn" : "good";
  const verdict = all.length === 0 ? "Nothing needs attention"
    : `${format.counting(all.length, "thing")} ${all.length === 1 ? "needs" : "need"} attention`;
  return section({ class: `card health ${tone}` },
    header(icon(all.length ? "alert" : "fine"), h2(verdict)),
    all.length > 0 && ul(all.map((finding) => {
      const href = destination(finding, jobs);
      const isFault = finding.level === "fail";
      return li(
        span({ class: `badge ${isFault ? "bad" : "warn"}` }, isFault ? "Fault" : "Warning"),
        div(finding.detail, !href && finding.remedy && small(finding.remedy)),
        href && a({ href, "aria-label": `View: ${finding.detail}` }, "View"));
    })));
}

function tiles({ jobs, members, outbox, inbox }) {
  const count = (state) => jobs.filter((job) => job.state === state).length;
  const failed = jobs.filter((job) => job.last_run?.state === "failed").length;
  const oldest = outbox.oldest_age_seconds;
  return div({ class: "tiles" },
    tile("Active jobs", count("active"), `${count("paused")} paused, ${failed} failing`,
      { href: "#/jobs" }),
    tile("Members", format.number(members),
      `${format.counting(inbox.waiting, "inbox row")} waiting`, { href: "#/members" }),
    tile("Messages waiting", format.number(outbox.waiting),
      oldest == null ? "The outbox is clear" : `The oldest for ${format.span(oldest * 1000)}`,
      { href: "#/outbox?state=waiting" }),
    tile("Dead letters", format.number(outbox.dead),
      outbox.dead ? "To retry or drop" : "None to deal with",
      { href: "#/outbox?state=dead", tone: outbox.dead ? "bad" : "" }));
}

export async function overviewPage({ status }) {
  const [{ items: runs }, load] =
    await Promise.all([get("runs", { limit: 60 }), getLoad(status)]);
  const next = status.jobs.filter((job) => job.state === "active" && job.next_due_at)
    .sort((a, b) => Date.parse(a.next_due_at) - Date.parse(b.next_due_at));
  return [
    heading("Overview"),
    tiles(status),
    health(status),
    div({ class: "pair" },
      card(["Lateness of recent runs", muted(latenessInWords(runs))], body(latenessChart(runs))),
      card(["The coming 30 days", a({ href: "#/load" }, "Load by job")], body(loadChart(load)))),
    div({ class: "pair" },
      card(["Latest runs", a({ href: "#/runs" }, "All runs")], table([
        ["Job", (run) => a({ href: path`#/runs/${run.id}` }, run.job)],
        ["State", (run) => badge(run.state)],
        ["Started", (run) => ago(run.started_at), "number"],
      ], runs.slice(0, LISTED), "Nothing has run yet.")),
      card(["Up next", a({ href: "#/jobs" }, "All jobs")], table([
        ["Job", (job) => jobLink(job.name)],
        ["At", (job) => muted(format.minute(job.next_due_at))],
        ["Due", (job) => ago(job.next_due_at), "number"],
      ], next.slice(0, LISTED), "Nothing is scheduled."))),
  ];
}
