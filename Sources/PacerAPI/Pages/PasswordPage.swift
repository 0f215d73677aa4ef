import PacerFitness
import PacerHTTP
import PacerMembers
import PacerSystem

/// Sets a password, through a reset link or an invitation.
enum PasswordPage {
  static let endpoints: [Endpoint] = Page.endpoints(
    "/reset",
    form: [.text("password", "The new password"), .text("confirmation", "The same again")],
    workload: .hashing, owner: { try $0.members.get($0.accounts.passwordToken($1).member) },
    show: { form(for: $0, refusal: nil) }, submit: submit)

  /// The field that each refusal is about.
  private static let faults: [String: String] = [
    "password_unacceptable": "password", "passwords_differ": "confirmation",
  ]

  private static func submit(_ visit: Visit) throws -> Response {
    let typed: JSON = visit.exchange.body
    do {
      try visit.exchange.fitness.completeReset(
        token: visit.token, password: Secret(typed["password"].string ?? ""),
        confirmation: Secret(typed["confirmation"].string ?? ""), in: visit.exchange.store)
      return visit.page.outcome("reset_done")
    } catch let refusal as Refusal where faults[refusal.code] != nil {
      return form(for: visit, refusal: refusal)
    }
  }

  private static func form(for visit: Visit, refusal: Refusal?) -> Response {
    let page: Page = visit.page
    let rules: PasswordRules.Needs = visit.exchange.fitness.settings.accounts.passwords.needs
    let needs: [String?] = [
      "length", rules.mixedCase ? "mixed_case" : nil, rules.digit ? "digit" : nil,
    ]
    let hint: String = needs.compactMap { $0.map { page.words("needs_\($0)", rules.json) } }.joined(
      separator: " ")
    // The hidden username tells a password manager which account to update. The toggle needs
    // JavaScript, so it stays hidden until the script reveals it.
    let fields: HTML = """
      <input hidden autocomplete="username" value="\(visit.address)">
      \(field("password", on: page, hint: hint, refusal: refusal))
      \(field("confirmation", on: page, hint: nil, refusal: refusal))
      <label class="toggle" hidden><input type="checkbox"> \(page.words("show"))</label>
      """
    return page.response(
      "reset_title", status: refusal == nil ? 200 : 400,
      "\(visit.addressLine)\(page.form(fields, button: "reset_button"))")
  }

  private static func field(_ name: String, on page: Page, hint: String?, refusal: Refusal?) -> HTML
  {
    var notes: [HTML] = hint.map { [#"<p class="hint">\#($0)</p>"#] } ?? []
    var state: HTML = ""
    if let refusal, faults[refusal.code] == name {
      notes.append(#"<p class="error" role="alert">\#(page.words(refusal.code))</p>"#)
      state = #" aria-invalid="true""#
    }
    return """
      <label for="\(name)">\(page.words(name))</label>
      <div id="\(name)-notes">\(notes)</div>
      <input id="\(name)" name="\(name)" type="password" dir="ltr" required
        autocomplete="new-password" autocapitalize="none" spellcheck="false"
        aria-describedby="\(name)-notes"\(state)>
      """
  }
}
