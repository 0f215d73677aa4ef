import Glibc

/// An older encoding with one byte to a character, as Excel's plain "CSV" uses on Windows.
package struct CodePage: Parsable, Equatable, Sendable {
  let name: String
  /// Each byte as UTF-8. Nil for one that the page leaves out.
  private let characters: [[UInt8]?]

  /// `windows-1256`, `cp1254`, `1252` or `iso-8859-9`.
  package init(parsing text: String) throws {
    let word: String = text.folded
    let digits = String(word.drop(while: \.isLetter))
    let family: Substring = word.prefix(while: \.isLetter)
    if ["", "cp", "win", "windows"].contains(family), (1250...1258).contains(Int(digits) ?? 0) {
      name = "windows-\(digits)"
    } else if word.hasPrefix("iso8859") || word == "latin1" {
      name = "iso-8859-\(word == "latin1" ? "1" : digits.dropFirst(4))"
    } else {
      throw Failure.input(
        "unknown code page \(text.quoted)",
        remedy: "Use one like windows-1256 or iso-8859-9. UTF-8 and UTF-16 need no option.")
    }
    guard let converter = iconv_open("UTF-8", name), Int(bitPattern: converter) != -1 else {
      throw Failure.input(
        "this system cannot read \(name.printable)", remedy: "Save the file as UTF-8.")
    }
    defer { iconv_close(converter) }
    characters = (UInt8.min...UInt8.max).map { Self.convert($0, with: converter) }
  }

  /// Stops at a byte that is no character.
  func decodeStart(of bytes: [UInt8]) -> (text: [UInt8], usedBytes: Int) {
    var text: [UInt8] = []
    for (index, byte) in bytes.enumerated() {
      guard let character = characters[Int(byte)] else { return (text, index) }
      text += character
    }
    return (text, bytes.count)
  }

  private static func convert(_ byte: UInt8, with converter: iconv_t) -> [UInt8]? {
    let size: Int = 16
    // The byte to read comes first, and what it converts to follows.
    return withUnsafeTemporaryAllocation(of: CChar.self, capacity: size + 1) { buffer in
      buffer[0] = CChar(truncatingIfNeeded: byte)
      var source: UnsafeMutablePointer<CChar>? = buffer.baseAddress
      var target: UnsafeMutablePointer<CChar>? = buffer.baseAddress.map { $0 + 1 }
      var (unread, room): (Int, Int) = (1, size)
      iconv(converter, &source, &unread, &target, &room)
      // Some pages hold a letter back, in case an accent follows.
      iconv(converter, nil, nil, &target, &room)
      return unread > 0 ? nil : buffer[1..<1 + size - room].map(UInt8.init(truncatingIfNeeded:))
    }
  }
}
