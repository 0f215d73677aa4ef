import PacerSystem

extension Wording {
  /// The mail as a web page that needs nothing from outside.
  package func html(unsubscribeLink: String?) -> String {
    MailPage(wording: self, unsubscribeLink: unsubscribeLink).document.text
  }
}

/// Styles are inline and the direction is repeated inside the body, since many mail readers drop
/// the head. Those that keep it get dark colours too.
private struct MailPage {
  let wording: Wording
  let unsubscribeLink: String?

  private static let linkStyle: String = "color:#0b6b5d;text-decoration:underline"
  private static let sentenceMarks: String = ".,;:!?)'\"،؛؟"

  private var language: Language { wording.language }
  private var direction: String { wording.pack.direction.rawValue }

  var document: HTML {
    """
    <!DOCTYPE html>
    <html lang="\(language.rawValue)" dir="\(direction)">
    <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>\(wording.subject)</title>
    <style>
    @media (prefers-color-scheme: dark) {
      body, .page { background: #121615 !important; }
      .card { background: #1e2423 !important; color: #e8edec !important; }
      .quiet { color: #aab5b3 !important; }
      .accent { color: #6fd6c3 !important; }
      .button { background: #6fd6c3 !important; color: #0c1f1b !important; }
    }
    </style>
    </head>
    <body style="margin:0;background:#f1f4f3">
    <div class="page" lang="\(language.rawValue)" dir="\(direction)"
     style="padding:28px 12px;background:#f1f4f3;font-size:17px;line-height:1.6;
     font-family:system-ui,'Segoe UI',Roboto,'Noto Sans','Noto Sans Arabic',Arial,sans-serif;
     overflow-wrap:anywhere;word-wrap:break-word">
    <div style="max-width:560px;margin:0 auto">
    \(banner)
    <div class="card" role="main"
     style="padding:28px 24px 12px;border-radius:12px;background:#ffffff;color:#1c2523">
    <h1 dir="\(headingDirection)" style="margin:0 0 20px;font-size:23px;line-height:1.35">
    \(wording.subject)</h1>
    \(wording.passage.paragraphs.map(paragraph))</div>
    \(footer)
    </div>
    </div>
    </body>
    </html>
    """
  }

  /// A body made only of the app's values may be in any language, whatever the recipient's is.
  private var headingDirection: String {
    wording.passage.pieces.contains { $0.origin == .file } ? direction : "auto"
  }

  private var banner: HTML {
    guard let brand = wording.brand else { return "" }
    return """
      <p class="accent" style="margin:0 24px 14px;font-size:19px;font-weight:700;color:#0b6b5d">
      <span dir="auto">\(brand)</span></p>
      """
  }

  private var footer: HTML {
    guard let unsubscribeLink else { return "" }
    return """
      <p class="quiet" style="margin:16px 24px 0;font-size:14px;color:#55615f">
      \(wording.mailWords("unsubscribe_question"))
      <a class="accent" href="\(unsubscribeLink)"
       style="\(Self.linkStyle)">\(wording.mailWords("unsubscribe"))</a></p>
      """
  }

  private func paragraph(_ lines: [Passage]) -> HTML {
    let pieces: [Passage.Piece] = lines.flatMap(\.pieces)
    if pieces.count == 1, let only = pieces.first, only.origin == .link { return button(only.text) }
    let isAllValue: Bool = pieces.allSatisfy { $0.origin == .value }
    let content: [HTML] = lines.enumerated().flatMap { index, line -> [HTML] in
      let words: [HTML] = isAllValue ? ["\(line.text)"] : Self.markup(of: line)
      return index == 0 ? words : ["<br>\n"] + words
    }
    return """
      <p dir="\(isAllValue ? "auto" : direction)" style="margin:0 0 16px">\(content)</p>

      """
  }

  /// The address shows too, so that the reader can check it or copy it.
  private func button(_ link: String) -> HTML {
    """
    <p style="margin:24px 0 12px"><a class="button" href="\(link)"
     style="display:inline-block;padding:12px 28px;border-radius:8px;background:#0b6b5d;
     color:#ffffff;font-weight:700;text-decoration:none"
    >\(wording.button ?? wording.mailWords("open_link"))</a></p>
    <p class="quiet" dir="ltr"
     style="margin:0 0 24px;font-size:14px;color:#55615f;word-break:break-all">\(link)</p>

    """
  }

  private static func markup(of line: Passage) -> [HTML] {
    line.pieces.enumerated().flatMap { index, piece -> [HTML] in
      switch piece.origin {
      case .file: linkingAddresses(in: piece.text, endsLine: index == line.pieces.count - 1)
      case .link: [anchor(piece.text)]
      // A number has no direction, and isolating it would tear it from a command it belongs to.
      case .value where piece.text.utf8.allSatisfy(\.isDigit): ["\(piece.text)"]
      case .value: [#"<span dir="auto">\#(piece.text)</span>"#]
      }
    }
  }

  /// An address that runs on into a value is incomplete, so it stays text.
  private static func linkingAddresses(in text: String, endsLine: Bool) -> [HTML] {
    let words: [Substring] = text.split(separator: " ", omittingEmptySubsequences: false)
    return words.enumerated().map { index, word -> HTML in
      let isLast: Bool = index == words.count - 1
      let space: String = isLast ? "" : " "
      guard word.looksLikeWebLink, endsLine || !isLast else { return "\(String(word))\(space)" }
      let marks: Int = word.reversed().prefix(while: sentenceMarks.contains).count
      return "\(anchor(String(word.dropLast(marks))))\(String(word.suffix(marks)))\(space)"
    }
  }

  private static func anchor(_ link: String) -> HTML {
    #"<a class="accent" dir="ltr" href="\#(link)" style="\#(linkStyle)">\#(link)</a>"#
  }
}
