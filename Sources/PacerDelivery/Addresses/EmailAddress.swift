import PacerStore
import PacerSystem

/// A bare address in lower case and ASCII, safe to put in a header or an SMTP command.
package struct EmailAddress: StoredAsText, JSONText, Hashable, Sendable {
  package let description: String
  private var withDots: String?
  private var withoutDots: String?

  private static let maximumBytes: Int = 254
  private static let maximumLocalBytes: Int = 64
  private static let localPunctuation: String = ".!#$%&'*+-/=?^_`{|}~"

  package init(parsing text: String) throws {
    if Self.isPlain(text) {
      description = text
      return
    }
    description = Self.canonical(text)
    if text.contains("ı") { withDots = text.replacing("ı", with: "i") }
    if let (local, domain) = text.cut(at: "@"), domain.contains("I"), !domain.allSatisfy(\.isASCII)
    {
      withoutDots = local + "@" + domain.replacing("I", with: "ı")
    }
    if let fault = Self.fault(in: description) {
      throw Failure.input(
        "\(text.quoted) is not an email address: \(fault)",
        remedy: "Write one address, like sara@example.com.")
    }
  }

  package var domain: String { description.cut(at: "@")?.after ?? "" }

  /// The address without a `+tag`, and at Gmail without dots: all of those reach one person.
  package var mailbox: String {
    let name = String(description.prefix { $0 != "+" && $0 != "@" })
    let isGmail: Bool = ["gmail.com", "googlemail.com"].contains(domain)
    return isGmail ? name.filter { $0 != "." } + "@gmail.com" : "\(name)@\(domain)"
  }

  /// Another reading of what was typed, with i for each ı. It matters under `.tr`, where ı is kept.
  package var dotted: EmailAddress? { withDots.flatMap { try? EmailAddress(parsing: $0) } }

  /// Another reading of a domain typed with non-ASCII letters, with each I as the capital of ı.
  package var dotless: EmailAddress? { withoutDots.flatMap { try? EmailAddress(parsing: $0) } }

  package static var schema: Schema { .string(example: "layla@example.com") }

  package static func == (left: EmailAddress, right: EmailAddress) -> Bool {
    left.description == right.description
  }

  package func hash(into hasher: inout Hasher) { hasher.combine(description) }

  /// A Turkish keyboard gives İ and ı for I and i. Only in a Turkish domain is ı a letter of its
  /// own, and taking it for i there could send mail to someone else.
  private static func canonical(_ text: String) -> String {
    let lower: String = text.withoutInvisibleMarks.trimmed.lowercased()
    guard lower.utf8.count <= 4 * maximumBytes, lower.utf8.contains(where: { $0 >= 0x80 }),
      let (local, domain) = lower.replacing("i\u{307}", with: "i").composed.cut(at: "@")
    else { return lower }
    let labels: [String] = domain.split(separator: ".", omittingEmptySubsequences: false).map {
      let dotted: String = String($0).replacing("ı", with: "i")
      if dotted.allSatisfy(\.isASCII), !domain.hasSuffix(".tr") { return dotted }
      return $0.unicodeScalars.allSatisfy(\.suitsDomain) ? Punycode.encode(String($0)) : String($0)
    }
    return local.replacing("ı", with: "i") + "@" + labels.joined(separator: ".")
  }

  /// A fast path for ordinary addresses, since one is parsed each time a subject is read. It
  /// accepts nothing that `fault` would refuse or that needs tidying.
  private static func isPlain(_ address: String) -> Bool {
    guard address.utf8.count <= maximumLocalBytes else { return false }
    var isInDomain: Bool = false
    var hasDottedDomain: Bool = false
    var isAfterWord: Bool = false
    for byte in address.utf8 {
      let isWord: Bool = byte.isLowercaseOrDigit
      guard isWord || isAfterWord else { return false }
      isAfterWord = isWord
      switch byte {
      case UInt8(ascii: "@") where !isInDomain: isInDomain = true
      case UInt8(ascii: "."): hasDottedDomain = isInDomain
      case UInt8(ascii: "-"): break
      case UInt8(ascii: "_"), UInt8(ascii: "+"): if isInDomain { return false }
      default: if !isWord { return false }
      }
    }
    return hasDottedDomain && isAfterWord
  }

  private static func fault(in address: String) -> String? {
    guard address.utf8.count <= maximumBytes else {
      return "it is longer than \(maximumBytes.counting("byte"))"
    }
    guard let (local, domain) = address.cut(at: "@") else { return "it has no @" }
    guard !domain.contains("@") else { return "it has more than one @" }
    if let stray = stray(in: local, allowing: localPunctuation) ?? stray(in: domain, allowing: ".-")
    {
      return stray.isWhitespace
        ? "it holds a space or a line break" : "it holds \("\(stray)".quoted)"
    }
    guard (1...maximumLocalBytes).contains(local.utf8.count) else {
      return "the part before the @ must have 1 to \(maximumLocalBytes) characters"
    }
    guard domain.contains(".") || domain == "localhost" else { return "its domain is incomplete" }
    let labels: [Substring] = domain.split(separator: ".", omittingEmptySubsequences: false)
    let words: [Substring] = local.split(separator: ".", omittingEmptySubsequences: false)
    guard !(labels + words).contains("") else { return "a dot is out of place" }
    return labels.contains { $0.first == "-" || $0.last == "-" } ? "a dash is out of place" : nil
  }

  private static func stray(in part: String, allowing punctuation: String) -> Character? {
    part.first { !($0.isASCII && ($0.isLetter || $0.isNumber || punctuation.contains($0))) }
  }
}

extension Unicode.Scalar {
  /// A letter, mark or digit, and not one that merely looks like another, as wide ones do.
  fileprivate var suitsDomain: Bool {
    let kinds: [Unicode.GeneralCategory] = [
      .lowercaseLetter, .otherLetter, .modifierLetter, .nonspacingMark, .spacingMark,
      .decimalNumber,
    ]
    return self == "-" || self == "ß"
      || kinds.contains(properties.generalCategory) && !properties.changesWhenNFKCCaseFolded
  }
}

extension String {
  /// Text copied from a right-to-left page or a phone's contacts carries direction marks.
  package var withoutInvisibleMarks: String {
    if utf8.allSatisfy({ $0 < 0x80 }) { return self }
    return String(unicodeScalars.filter { $0.properties.generalCategory != .format })
  }
}
