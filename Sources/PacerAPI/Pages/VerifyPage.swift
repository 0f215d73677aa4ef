import PacerFitness
import PacerHTTP
import PacerMembers
import PacerSystem

/// The form asks for the account's password or, if it has none, its present address. If a stranger
/// gave someone else's address, that address's owner then cannot confirm it by mistake.
enum VerifyPage {
  static let endpoints: [Endpoint] = Page.endpoints(
    "/verify", form: [.text("password", "The account's password")],
    workload: .hashing, owner: { try $0.members.get($0.accounts.verificationToken($1).member) },
    show: { try form(for: $0, fault: nil) }, submit: submit)

  private static func submit(_ visit: Visit) throws -> Response {
    let exchange: Exchange = visit.exchange
    do {
      try exchange.fitness.verify(
        visit.token, password: exchange.body["password"].string.map(Secret.init),
        from: exchange.client, in: exchange.store)
      return visit.page.outcome("verify_done")
    } catch let refusal as Refusal where refusal.code != "token_invalid" {
      let isWrong: Bool = refusal.code == "invalid_credentials"
      let title: String? = exchange.backend.phrase(
        isWrong ? "page_verify_wrong" : refusal.code, in: visit.page.language, refusal.details)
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
    let (label, type, hint): (String, String, String) =
      hasPassword
      ? ("verify_password", "password", "current-password") : ("verify_address", "text", "off")
    let field: HTML = """
      <label for="password">\(page.words(label))</label>
      <input id="password" name="password" type="\(type)" dir="ltr" required
        autocomplete="\(hint)" autocapitalize="none" spellcheck="false">
      """
    let notes: [HTML] = fault.map { [#"<p class="error" role="alert">\#($0)</p>"#] } ?? []
    let form: HTML = page.form(field, button: "verify_button")
    let address: HTML = Visit.line(showing: token.address ?? visit.address)
    return page.response(
      "verify_title", status: fault == nil ? 200 : 400,
      "\(address)<p>\(page.words("verify"))</p>\(notes)\(form)")
  }
}
