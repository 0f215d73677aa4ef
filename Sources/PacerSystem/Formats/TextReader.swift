/// Streams a file or pipe as UTF-8 with LF line ends, however it was saved.
package final class TextReader {
  private static let chunkBytes: Int = 65_536
  private static let longestCharacterBytes: Int = 4

  package private(set) var bytesRead: Int
  let name: String
  private let read: () throws -> [UInt8]
  private let encoding: TextEncoding
  /// Another way out, for a file that is not UTF-8.
  var codePageAdvice: String?
  private var hasLeftASCII: Bool = false
  private var undecoded: [UInt8]
  private var isAtEnd: Bool = false
  private var line: Int = 1
  private var followsReturn: Bool = false

  package convenience init(path: String, codePage: CodePage? = nil) throws {
    let file = try Descriptor(reading: path)
    try self.init(name: path, codePage: codePage) { try file.read(upTo: Self.chunkBytes) }
  }

  /// `read` gives more bytes, or none at the end. A byte order mark overrules the `codePage`.
  init(name: String, codePage: CodePage? = nil, read: @escaping () throws -> [UInt8]) throws {
    self.name = name
    self.read = read
    var start: [UInt8] = []
    while start.count < TextEncoding.sampleBytes, !isAtEnd {
      let chunk: [UInt8] = try read()
      start += chunk
      isAtEnd = chunk.isEmpty
    }
    let (encoding, markBytes): (TextEncoding, Int) = try TextEncoding.detect(in: start, path: name)
    self.encoding =
      encoding == .utf8 && markBytes == 0 ? codePage.map(TextEncoding.codePage) ?? .utf8 : encoding
    undecoded = Array(start.dropFirst(markBytes))
    bytesRead = start.count
  }

  /// The next run of whole characters, or nil at the end.
  package func next() throws -> [UInt8]? {
    while !isAtEnd || !undecoded.isEmpty {
      if !isAtEnd {
        let chunk: [UInt8] = try read()
        bytesRead += chunk.count
        undecoded += chunk
        isAtEnd = chunk.isEmpty
      }
      try refuseUTF8AsCodePage()
      var (text, usedBytes): ([UInt8], Int) = encoding.decodeStart(of: undecoded)
      undecoded.removeFirst(usedBytes)
      try normalizeLineEnds(in: &text)
      guard undecoded.count < (isAtEnd ? 1 : Self.longestCharacterBytes) else { throw unreadable }
      if !text.isEmpty { return text }
    }
    return nil
  }

  /// A code page reads any bytes, and would garble every name in silence.
  private func refuseUTF8AsCodePage() throws {
    guard case .codePage = encoding, !hasLeftASCII, undecoded.contains(where: { $0 >= 0x80 })
    else { return }
    hasLeftASCII = true
    let asUTF8: [UInt8] = TextEncoding.utf8.decodeStart(of: undecoded).text
    guard undecoded.count - asUTF8.count < Self.longestCharacterBytes,
      asUTF8.contains(where: { $0 >= 0x80 })
    else { return }
    throw Failure.input("\(name) is UTF-8, not \(encoding.name)", remedy: "Give no encoding.")
  }

  private func normalizeLineEnds(in text: inout [UInt8]) throws {
    var kept: Int = 0
    var followsReturn: Bool = followsReturn
    try text.withUnsafeMutableBufferPointer { bytes in
      var index: Int = 0
      while index < bytes.count {
        let byte: UInt8 = bytes[index]
        index += 1
        guard byte != 0 else { throw binary }
        let completesPair: Bool = byte == .lineFeed && followsReturn
        followsReturn = byte == .carriageReturn
        if completesPair { continue }
        bytes[kept] = followsReturn ? .lineFeed : byte
        if bytes[kept] == .lineFeed { line += 1 }
        kept += 1
      }
    }
    self.followsReturn = followsReturn
    text.removeLast(text.count - kept)
  }

  private var binary: Failure {
    .input(
      "\(name):\(line): this is binary data, not text",
      remedy: "Check that it is the right file, and save it as UTF-8.")
  }

  private var unreadable: Failure {
    if encoding == .utf8, undecoded.contains(0) { return binary }
    return .input(
      "\(name):\(line): the text is not valid \(encoding.name)",
      remedy: "Save the file as UTF-8 (in a spreadsheet, 'CSV UTF-8'): "
        + "older code pages give the same bytes different letters."
        + (codePageAdvice.map { " \($0)" } ?? ""))
  }
}

extension Files {
  package static let largestText: Int = 1 << 20

  /// A small text file, as UTF-8 with LF line ends.
  package static func readText(_ path: String, limit: Int = largestText) throws -> String {
    let reader = try TextReader(path: path)
    var text: [UInt8] = []
    while let chunk = try reader.next() {
      text += chunk
      guard text.count <= limit else { throw Failure.tooLarge(path, limit: limit) }
    }
    return String(utf8: text)
  }
}

extension UInt8 {
  static var lineFeed: UInt8 { 0x0A }
  static var carriageReturn: UInt8 { 0x0D }
}
