import PacerStore
import PacerSystem

/// A bare address in lower case, safe to put in a header or an SMTP command.
package struct EmailAddress: StoredAsText, JSONValue, Hashable, Sendable {
  package let description: String

  private static let maximumBytes: Int = 254
  private static let maximumLocalBytes: Int = 64
  private static let localPunctuation: String = ".!#$%&'*+-/=?^_`{|}~"

  package init(parsing text: String) throws {
    if Self.isPlain(text) {
      description = text
      return
    }
    description = text.withoutInvisibleMarks.trimmed.lowercased()
    if let fault = Self.fault(in: description) {
      throw Failure.input(
        "\(text.quoted) is not an email address: \(fault)",
        remedy: "Write one address, like sara@example.com.")
    }
  }

  package var domain: String { description.cut(at: "@")?.after ?? "" }

  package var json: JSON { .string(description) }

  /// Passes the usual address in one look at its bytes, as is needed each time a member is read.
  /// It accepts nothing that `fault` would refuse or that needs tidying.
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

extension String {
  /// Text copied from a right-to-left page or a phone's contacts carries direction marks.
  package var withoutInvisibleMarks: String {
    if utf8.allSatisfy({ $0 < 0x80 }) { return self }
    return String(unicodeScalars.filter { $0.properties.generalCategory != .format })
  }
}
