// Buttons and forms that do something, and the ways in which they answer.

import { endsAccess, send } from "./api.js";
import { html } from "./dom.js";

const { div, h2, input, label, p } = html;
let toastTimer;

/** Bad news stays until the next page or action. */
export function toast(text, tone = "good") {
  const region = document.getElementById("toast");
  clearTimeout(toastTimer);
  region.replaceChildren(text ? p({ class: `notice ${tone}` }, text) : "");
  if (tone === "good") toastTimer = setTimeout(() => region.replaceChildren(), 6000);
}

/** `disabled` would drop the keyboard's focus, so a busy button is only marked. */
async function whileBusy(control, work, fail) {
  if (control.ariaDisabled) return;
  control.ariaDisabled = "true";
  try {
    const news = await work();
    if (news) toast(news);
  } catch (problem) {
    fail(problem);
  } finally {
    control.ariaDisabled = null;
  }
}

function complain(problem) {
  if (!endsAccess(problem)) toast(problem.message, "bad");
}

/** `work` may return a sentence to announce. `subject` tells one row's button from another's. */
export const button = (text, work, { subject, ...attributes } = {}) =>
  html.button({
    type: "button", "aria-label": subject && `${text} ${subject}`, ...attributes,
    onclick: (event) => whileBusy(event.currentTarget, work, complain),
  }, text);

/** A button for one `request`, which is the arguments of `send`. */
export const doing = (text, news, request, attributes) => button(text, async () => {
  await send(...request);
  return news;
}, attributes);

export const submit = (text, kind = "primary") => html.button({ class: kind }, text);

/** `work` gets the fields by name. A refusal is shown at the top of the form. */
export function form(work, ...content) {
  const alert = p({ class: "notice bad", role: "alert", hidden: true });
  const fail = (problem) => {
    Object.assign(alert, { hidden: false, textContent: problem.message });
    alert.scrollIntoView({ block: "nearest" });
  };
  const onsubmit = (event) => {
    event.preventDefault();
    alert.hidden = true;
    const fields = Object.fromEntries(new FormData(event.target));
    whileBusy(event.submitter ?? event.target, () => work(fields), fail);
  };
  return html.form({ class: "stack", onsubmit }, alert, content);
}

export const field = (text, attributes) =>
  label({ class: "field" }, text, input({ required: true, ...attributes }));

/** An option is `[value, text]`. */
export const choice = (text, name, options, chosen) =>
  label({ class: "field" }, text, html.select({ name }, options.map(([value, words]) =>
    html.option({ value, selected: value === chosen }, words))));

export const checkbox = (text, attributes) =>
  label({ class: "check" }, input({ type: "checkbox", ...attributes }), html.span(text));

/** Opens a modal dialog, and returns it. */
export function dialog(title, content, kind) {
  const element = html.dialog(
    { class: kind, "aria-labelledby": "dialog-title", onclose: () => element.remove() },
    div({ class: "stack" },
      div({ class: "heading" },
        h2({ id: "dialog-title" }, title), button("Close", () => element.close())),
      content));
  document.body.append(element);
  element.showModal();
  return element;
}

/** A form in a dialog, which closes when `work` has succeeded. */
export function asking(title, verb, work, ...content) {
  const agree = async (fields) => {
    const news = await work(fields);
    element.close();
    return news;
  };
  const element = dialog(
    title, form(agree, content, div({ class: "row end" }, submit(verb))), "narrow");
  element.querySelector("input, select")?.focus();
}

/** Asks before something that cannot be undone. */
export const confirming = (title, warning, verb, work) => asking(title, verb, work, p(warning));
