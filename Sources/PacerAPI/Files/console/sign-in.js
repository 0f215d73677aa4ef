import { field, form, submit } from "./actions.js";
import { session } from "./api.js";
import { html } from "./dom.js";
import { brand } from "./shell.js";

const { code, div, h1, main, p, small } = html;

export function signInPage(notice, enter) {
  async function signIn(fields) {
    enter(await session("POST", fields).catch((problem) => {
      throw new Error(problem.code === "token_unknown" ? "That is no live key." : problem.title);
    }));
  }
  return main({ class: "door" }, brand(),
    div({ class: "card stack" },
      h1("Sign in to the console"),
      notice && p({ class: "notice warn", role: "alert" }, notice),
      form(signIn,
        field("Email", { name: "email", inputmode: "email", autocomplete: "username" }),
        field("Password", { name: "password", type: "password", autocomplete: "current-password" }),
        submit("Sign in")),
      p({ class: "or" }, "or"),
      form(signIn,
        field("Admin or support key", { name: "key", type: "password", autocomplete: "off" }),
        submit("Use the key", "")),
      small("To make a key, run", html.br(), code("pacer keys create NAME --role admin"))));
}
