// Chooses the page from the address, and keeps it up to date.

import { toast } from "./actions.js";
import { endsAccess, get, isAdmin, session } from "./api.js";
import { auditPage } from "./audit.js";
import { ratingsPage, stuckPage, suppressionsPage } from "./desk.js";
import { present } from "./dom.js";
import { setNow } from "./format.js";
import { jobPage, jobsPage } from "./jobs.js";
import { loadPage } from "./load.js";
import { memberPage } from "./member.js";
import { membersPage } from "./members.js";
import { messagePage, outboxPage } from "./outbox.js";
import { overviewPage } from "./overview.js";
import { heading } from "./parts.js";
import { runPage, runsPage } from "./runs.js";
import { Shell } from "./shell.js";
import { signInPage } from "./sign-in.js";
import { tiersPage } from "./tiers.js";

// A section has a page for its list, and may have one for an item.
const SECTIONS = new Map(Object.entries({
  overview: [overviewPage], jobs: [jobsPage, jobPage], runs: [runsPage, runPage],
  load: [loadPage], outbox: [outboxPage, messagePage], members: [membersPage, memberPage],
  ratings: [ratingsPage], suppressions: [suppressionsPage], stuck: [stuckPage],
  tiers: [tiersPage], audit: [auditPage],
}));
const FOR_SUPPORT = ["members", "outbox", "ratings", "suppressions", "stuck", "audit"];
// These hold what someone is typing, or cost a search, so they are drawn only on arrival.
const STILL = new Set([membersPage, tiersPage]);
const REFRESH_EVERY = 5000;
// A refresh counts as activity, so it stops in time for an abandoned session to expire.
const REFRESH_FOR = 5 * 60_000;
const CONTROLS = "a, button, input, select, summary, h1";

const app = document.getElementById("app");
let shell = null;
let turn = 0;
let isDrawing = false;
let lastInput = performance.now();

const missingPage = () => heading("No such page", "Choose one from the menu.");

const sections = () => (isAdmin() ? [...SECTIONS.keys()] : FOR_SUPPORT);

function place() {
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, id] = path.split("/");
  const section = name || sections()[0];
  const page = (sections().includes(section) && SECTIONS.get(section)[id ? 1 : 0]) || missingPage;
  return { section, page, id, fields: Object.fromEntries(new URLSearchParams(search)) };
}

/** Draws the page again where it differs, and leaves the keyboard's focus where it was. */
function update(main, content) {
  const controls = () => [...main.querySelectorAll(CONTROLS)];
  const name = (control) => control.dataset.key ?? control.ariaLabel ?? control.textContent;
  const focused = controls().find((control) => control === document.activeElement);
  const old = [...main.children];
  if (old.length !== content.length) main.replaceChildren(...content);
  else {
    old.forEach((part, index) => {
      content[index].toggleAttribute("open", part.hasAttribute("open"));
      if (!part.isEqualNode(content[index])) part.replaceWith(content[index]);
    });
  }
  if (!focused || focused.isConnected) return;
  const successor = controls().find((control) => name(control) === name(focused));
  (successor ?? main.querySelector("h1")).focus({ preventScroll: true });
}

async function draw() {
  if (!shell) return;
  const own = ++turn;
  const { section, page, id, fields } = place();
  const hasArrived = shell.address !== location.hash;
  let content;
  isDrawing = true;
  try {
    const status = await get("status");
    setNow(status.now);
    shell?.show(status, section);
    if (!hasArrived && STILL.has(page)) return;
    content = await page({ id: id && decodeURIComponent(id), fields, status });
  } catch (problem) {
    if (!hasArrived) return shell?.warn(problem.message);
    content = heading("This page cannot be shown", problem.message);
  } finally {
    isDrawing = false;
  }
  if (own !== turn || !shell) return;
  if (!hasArrived) return update(shell.main, present([content]));
  shell.address = location.hash;
  shell.main.replaceChildren(...present([content]));
  const title = shell.main.querySelector("h1");
  document.title = `${title.textContent} · Pacer`;
  title.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** The address is forgotten, so that a refresh which overtakes this also starts afresh. */
function drawAfresh() {
  if (shell) shell.address = null;
  draw();
}

const closeDialog = () => document.querySelector("dialog")?.close();

function enter({ actor }) {
  shell = new Shell(actor, sections(), async () => {
    await session("DELETE");
    leave();
  });
  app.replaceChildren(shell.element);
  draw();
}

function leave(notice) {
  shell = null;
  closeDialog();
  toast(null);
  document.title = "Sign in · Pacer";
  app.replaceChildren(signInPage(notice, enter));
}

const isInUse = () =>
  document.querySelector("dialog, select:focus") || !getSelection().isCollapsed;

function refresh() {
  if (!shell?.isLive || document.hidden || isDrawing || isInUse()) return;
  if (performance.now() - lastInput < REFRESH_FOR) draw();
  else shell.warn("Updates have stopped while you are away.");
}

addEventListener("hashchange", () => {
  closeDialog();
  toast(null);
  drawAfresh();
});
addEventListener("signed-out", () => shell && leave("Your sign-in has ended."));
addEventListener("redraw", drawAfresh);
addEventListener("refresh", refresh);
addEventListener("changed", () => {
  draw();
  // What was only queued is usually done by then.
  setTimeout(refresh, 700);
});
for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
  addEventListener(type, () => (lastInput = performance.now()), { passive: true });
}
setInterval(refresh, REFRESH_EVERY);
session("GET").then(enter, (problem) => leave(endsAccess(problem) ? null : problem.message));
