import PacerSystem

/// A filled text that remembers where each piece came from, so that HTML can tell a link from a
/// subject's own words that only look like one.
struct Passage: Sendable, Equatable {
  enum Origin: Sendable {
    case file, value, link
  }

  struct Piece: Sendable, Equatable {
    var text: String
    let origin: Origin
  }

  private(set) var pieces: [Piece] = []

  var text: String { pieces.map(\.text).joined() }

  /// The lines of each paragraph.
  var paragraphs: [[Passage]] {
    var lines: [Passage] = [Passage()]
    for piece in pieces {
      let parts: [Substring] = piece.text.split(
        omittingEmptySubsequences: false, whereSeparator: \.isNewline)
      for (index, part) in parts.enumerated() {
        if index > 0 { lines.append(Passage()) }
        lines[lines.count - 1].append(String(part), from: piece.origin)
      }
    }
    return lines.split { $0.text.allSatisfy(\.isWhitespace) }.map(Array.init)
  }

  mutating func append(_ text: String, from origin: Origin) {
    guard !text.isEmpty else { return }
    if origin == .file, pieces.last?.origin == .file {
      pieces[pieces.count - 1].text += text
    } else {
      pieces.append(Piece(text: text, origin: origin))
    }
  }

  mutating func dropFinalSpace() {
    guard let last = pieces.last, last.text.last == " " else { return }
    pieces.removeLast()
    append(String(last.text.dropLast()), from: last.origin)
  }
}

extension StringProtocol {
  /// Other schemes could run a script when clicked.
  var looksLikeWebLink: Bool {
    ["https://", "http://"].contains(where: prefix(8).lowercased().hasPrefix)
      && !contains(where: \.isWhitespace)
  }
}
