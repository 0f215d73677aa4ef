import PacerFitness
import PacerHTTP
import PacerSystem

/// Its form asks for the account's password, which the owner of an address does not have if a
/// stranger gave that address.
enum VerifyPage {
  static let endpoints: [Endpoint] = Page.endpoints(
    "/verify", "Verify an address", form: [.text("password", "The account's password")],
    lane: .hashing, owner: { try $0.members.get($0.accounts.verificationToken($1).member) },
    show: { try form(for: $0, fault: nil) }, submit: submit)

  private static func submit(_ visit: Visit) throws -> Response {
    let exchange: Exchange = visit.exchange
    do {
      try exchange.fitness.verify(
        visit.token, password: exchange.body["password"].string.map(Secret.init),
        from: exchange.client, in: exchange.store)
      return visit.page.outcome("verify_done")
    } catch let refusal as Refusal where refusal.code != "token_invalid" {
      let title: String? = exchange.phrases.text(
        refusal.code, in: visit.page.language, refusal.details)
      return try form(for: visit, fault: title ?? refusal.description)
    }
  }

  private static func form(for visit: Visit, fault: String?) throws -> Response {
    let page: Page = visit.page
    let (token, hasPassword): (Token, Bool) = try visit.exchange.read {
      (
        try $0.accounts.verificationToken(visit.token),
        try $0.accounts.hasPassword(visit.member.key)
      )
    }
    let field: HTML = """
      <label for="password">\(page.words("verify_password"))</label>
      <input id="password" name="password" type="password" dir="ltr" required
        autocomplete="current-password" autocapitalize="none" spellcheck="false">
      """
    let notes: [HTML] = fault.map { [#"<p class="error" role="alert">\#($0)</p>"#] } ?? []
    let form: HTML = page.form(hasPassword ? field : "", button: "verify_button")
    let address: HTML = Visit.line(showing: token.address ?? visit.address)
    return page.response(
      "verify_title", status: fault == nil ? 200 : 400,
      "\(address)<p>\(page.words("verify"))</p>\(notes)\(form)")
  }
}
