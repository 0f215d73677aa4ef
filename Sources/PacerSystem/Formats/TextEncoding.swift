/// How a text file was saved, judged from its first bytes.
enum TextEncoding: Equatable {
  case utf8
  case utf16(isBigEndian: Bool)
  case codePage(CodePage)

  static let sampleBytes: Int = 512

  private static let otherFormats: [(signature: [UInt8], name: String)] = [
    ([0x50, 0x4B, 0x03, 0x04], "a spreadsheet (.xlsx, .ods) or zip archive"),
    ([0xD0, 0xCF, 0x11, 0xE0], "an Excel (.xls) or other Office file"),
    ([0x1F, 0x8B], "a gzip archive"),
    ("%PDF-".bytes, "a PDF document"),
    (#"{\rtf"#.bytes, "a rich text (.rtf) document"),
    ("SQLite format 3\0".bytes, "a SQLite database"),
    ([0xFF, 0xFE, 0, 0], "saved as UTF-32"),
    ([0, 0, 0xFE, 0xFF], "saved as UTF-32"),
  ]

  /// The encoding, and the length of the byte order mark.
  static func detect(in start: [UInt8], path: String) throws -> (TextEncoding, markBytes: Int) {
    if let format = otherFormats.first(where: { start.starts(with: $0.signature) }) {
      throw Failure.input(
        "\(path) is \(format.name)",
        remedy: "Save it as plain UTF-8 text; in a spreadsheet, choose 'CSV UTF-8'.")
    }
    if start.starts(with: [0xEF, 0xBB, 0xBF]) { return (.utf8, 3) }
    if start.starts(with: [0xFF, 0xFE]) { return (.utf16(isBigEndian: false), 2) }
    if start.starts(with: [0xFE, 0xFF]) { return (.utf16(isBigEndian: true), 2) }
    // In UTF-16 the high byte of Latin to Arabic letters is below any byte that UTF-8 text holds.
    let sample: ArraySlice<UInt8> = start.prefix(sampleBytes)
    for offset in 0...1 {
      let highBytes: Int = stride(from: offset, to: sample.count, by: 2).count { sample[$0] < 9 }
      if highBytes * 4 > sample.count { return (.utf16(isBigEndian: offset == 0), 0) }
    }
    return (.utf8, 0)
  }

  var name: String {
    if case .codePage(let page) = self { page.name } else { self == .utf8 ? "UTF-8" : "UTF-16" }
  }

  /// The valid start of `bytes` as UTF-8, and how many of them that took.
  func decodeStart(of bytes: [UInt8]) -> (text: [UInt8], usedBytes: Int) {
    var text: [UInt8] = []
    switch self {
    case .utf8:
      // Usually all is valid, but for a character that the end of the chunk cuts short.
      for cut in 0...3 where String(validating: bytes.dropLast(cut), as: UTF8.self) != nil {
        text = Array(bytes.dropLast(cut))
        return (text, text.count)
      }
      _ = transcode(bytes.makeIterator(), from: UTF8.self, to: UTF8.self, stoppingOnError: true) {
        text.append($0)
      }
      return (text, text.count)
    case .codePage(let page): return page.decodeStart(of: bytes)
    case .utf16(let isBigEndian):
      let high: Int = isBigEndian ? 0 : 1
      let units: [UInt16] = stride(from: 0, to: bytes.count - 1, by: 2).map {
        UInt16(bytes[$0 + high]) << 8 | UInt16(bytes[$0 + 1 - high])
      }
      _ = transcode(units.makeIterator(), from: UTF16.self, to: UTF8.self, stoppingOnError: true) {
        text.append($0)
      }
      return (text, String(utf8: text).utf16.count * 2)
    }
  }
}
