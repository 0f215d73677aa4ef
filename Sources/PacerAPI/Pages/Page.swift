import PacerDelivery
import PacerFitness
import PacerHTTP
import PacerMembers
import PacerSystem

/// The frame of the pages that mailed links open. Each is one document that fetches nothing, so
/// the token in its address reaches nobody else.
struct Page {
  let language: Language
  private let direction: LanguagePack.Direction
  private let backend: Backend

  private init(in language: Language, from backend: Backend) throws {
    let pack: LanguagePack = try backend.fitness.languages.pack(of: language)
    (self.language, direction, self.backend) = (pack.language, pack.direction, backend)
  }

  static let endpoints: [Endpoint] =
    PasswordPage.endpoints + VerifyPage.endpoints + UnsubscribePage.endpoints
    + GuardianPage.endpoints

  private static let style: HTML = .init(stringLiteral: EmbeddedFiles.all["pages/page.css"] ?? "")
  private static let script: HTML = .init(stringLiteral: EmbeddedFiles.all["pages/page.js"] ?? "")
  private static let policy: String = [
    "default-src 'none'", "style-src \(source(style))", "script-src \(source(script))",
    "img-src data:", "form-action 'self'", "base-uri 'none'", "frame-ancestors 'none'",
  ].joined(separator: "; ")

  /// A page and its form's target. `owner` says whose link it is, and does not use it up.
  static func endpoints(
    _ path: String, form: [Parameter] = [], workload: Workload = .writing,
    owner: @escaping @Sendable (Scope, Secret) throws -> Member,
    show: @escaping @Sendable (Visit) throws -> Response,
    submit: @escaping @Sendable (Visit) throws -> Response
  ) -> [Endpoint] {
    [(Endpoint.Method.get, Workload.reading, show), (.post, workload, submit)].map {
      method, workload, act in
      .page(
        method, path, query: [.text("token", "From the link")], form: method == .post ? form : [],
        workload: workload
      ) { exchange in
        let token = Secret(exchange.json("token").string ?? "")
        var page = try Page(in: exchange.language(), from: exchange.backend)
        do {
          let member: Member = try exchange.read { try owner($0, token) }
          page = try Page(in: member.language, from: exchange.backend)
          return try act(Visit(exchange: exchange, page: page, token: token, member: member))
        } catch is Refusal {
          let advice: String = page.words("\(path.dropFirst())_dead")
          return page.response("dead_title", status: 400, "<p>\(advice)</p>")
        }
      }
    }
  }

  func words(_ key: String, _ values: JSON = [:]) -> String {
    backend.phrase("page_\(key)", in: language, values) ?? key
  }

  /// The page that says that something is done.
  func outcome(_ key: String) -> Response {
    response("\(key)_title", #"<p role="status">\#(words(key))</p>"#)
  }

  /// With no `action`, a form goes back to the page's own address, token and all.
  func form(_ fields: HTML = "", button: String) -> HTML {
    #"<form method="post">\#(fields)<button type="submit">\#(words(button))</button></form>"#
  }

  func response(_ title: String, status: Int = 200, _ content: HTML) -> Response {
    let document: HTML = """
      <!doctype html>
      <html lang="\(language.rawValue)" dir="\(direction.rawValue)">
      <head>
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <meta name="robots" content="noindex">
      <link rel="icon" href="data:,">
      <title>\(words(title))</title>
      <style>\(Self.style)</style>
      </head>
      <body>
      <main>
      <h1>\(words(title))</h1>
      \(content)
      </main>
      <script>\(Self.script)</script>
      </body>
      </html>

      """
    return Response(status, type: "text/html; charset=utf-8", body: document.text.bytes)
      .adding("Content-Security-Policy", Self.policy).adding("Referrer-Policy", "no-referrer")
      .adding("Content-Language", language.rawValue)
  }

  private static func source(_ inline: HTML) -> String {
    "'sha256-\(Digest.sha256(inline.text.bytes).base64)'"
  }
}

/// A member on a page, with a link that works.
struct Visit {
  let exchange: Exchange
  let page: Page
  let token: Secret
  let member: Member

  var address: String { member.email?.description ?? member.phone?.description ?? "" }
  var addressLine: HTML { Self.line(showing: address) }

  static func line(showing address: String) -> HTML {
    #"<p class="address"><bdi dir="ltr">\#(address)</bdi></p>"#
  }

  func write(_ work: (Scope) throws -> Void) throws {
    try exchange.fitness.write(to: exchange.store, work)
  }
}
