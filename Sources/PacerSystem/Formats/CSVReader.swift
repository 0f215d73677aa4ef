package struct CSVRow: Sendable, Equatable {
  /// Where the row starts, counting from 1.
  package let line: Int
  /// Trimmed. There may be fewer or more than the header has.
  package let cells: [String]
}

/// Streams the rows of a CSV file as spreadsheets and people write it.
package final class CSVReader {
  package static let maximumRowBytes: Int = 256 * 1024
  package static let maximumColumns: Int = 1000
  package static let headerSearchLines: Int = 50
  private static let delimiters: [UInt8] = ",;\t|".bytes

  package private(set) var header: [String] = []
  package private(set) var headerLine: Int = 0
  package var bytesRead: Int { source.bytesRead }

  private let path: String
  private let source: TextReader
  private var delimiter: UInt8 = .init(ascii: ",")
  private var buffer: [UInt8] = []
  private var position: Int = 0
  private var line: Int = 1
  private var isSourceEmpty: Bool = false

  /// The header is the first line that `isHeader` accepts, split by any of the usual delimiters.
  package convenience init(path: String, codePage: CodePage? = nil, isHeader: ([String]) -> Bool)
    throws
  {
    let source = try TextReader(path: path, codePage: codePage)
    source.codePageAdvice =
      "Or name its own, as --encoding windows-1256 (Arabic), windows-1254 (Turkish) or "
      + "windows-1252 (Western)."
    try self.init(source, isHeader: isHeader)
  }

  init(_ source: TextReader, isHeader: ([String]) -> Bool) throws {
    self.source = source
    path = source.name
    var candidates: [UInt8] = Self.delimiters
    var firstText: String?
    while line <= Self.headerSearchLines, try hasMoreText() {
      if adoptHeader(splitBy: candidates, isHeader: isHeader) { return }
      let text: String = try takeLine()
      if let declared = Self.declaredDelimiter(in: text) {
        candidates = [declared]
      } else {
        firstText = firstText ?? text.trimmed.nonEmpty
      }
    }
    let remedy: String = "Put a line that names the columns above the rows."
    if firstText == nil, try !hasMoreText() {
      throw Failure.input("\(path) is empty", remedy: remedy)
    }
    throw Failure.input(
      "\(path):1: no header with known column names in the first \(Self.headerSearchLines) lines"
        + (firstText.map { ", which start with \($0.quoted)" } ?? ""),
      remedy: remedy + " If it has one, say which is which, as --column email=HEADER.")
  }

  /// The next row that holds anything, or nil at the end.
  package func next() throws -> CSVRow? {
    while try hasMoreText() {
      let scan: Scan = scan(delimiter: delimiter)
      let cells: [String] = try scan.cells.mapError { $0.at("\(path):\(line + scan.lineEnds)") }
        .get()
      let row = CSVRow(line: line, cells: cells)
      advance(past: scan)
      if cells.contains(where: { !$0.isEmpty }) { return row }
    }
    return nil
  }

  private struct Scan {
    let cells: Result<[String], Failure>
    let length: Int
    let lineEnds: Int
  }

  private func scan(delimiter: UInt8) -> Scan {
    buffer.withUnsafeBufferPointer { bytes in
      var scanner = CSVScanner(bytes[position...], delimiter: delimiter)
      let cells: Result<[String], Failure> = Result { () throws(Failure) in try scanner.row() }
      return Scan(cells: cells, length: scanner.position, lineEnds: scanner.lineEnds)
    }
  }

  private func advance(past scan: Scan) {
    position += scan.length
    line += scan.lineEnds
  }

  /// Of the delimiters that make this line a header, the one that gives the most columns wins.
  private func adoptHeader(splitBy candidates: [UInt8], isHeader: ([String]) -> Bool) -> Bool {
    var best: Scan?
    for candidate in candidates {
      let scan: Scan = scan(delimiter: candidate)
      // A title need not be valid CSV.
      guard case .success(let cells) = scan.cells, cells.count > header.count,
        cells.contains(where: { !$0.isEmpty }),
        Self.declaredDelimiter(in: String(utf8: currentLine)) == nil, isHeader(cells)
      else { continue }
      (best, header, delimiter) = (scan, cells, candidate)
    }
    guard let best else { return false }
    headerLine = line
    advance(past: best)
    return true
  }

  private var currentLine: ArraySlice<UInt8> { buffer[position...].prefix { $0 != .lineFeed } }

  private func takeLine() throws -> String {
    let text: ArraySlice<UInt8> = currentLine
    guard text.count <= Self.maximumRowBytes else {
      throw CSVScanner.rowTooLong.at("\(path):\(line)")
    }
    position = min(text.endIndex + 1, buffer.count)
    line += 1
    return String(utf8: text)
  }

  /// Excel's `sep=;` line.
  private static func declaredDelimiter(in text: String) -> UInt8? {
    let bytes: [UInt8] = text.prefix(8).lowercased().filter { $0 != "\"" }.bytes
    guard bytes.starts(with: "sep=".utf8), bytes.count > 4, bytes[4] < 0x80 else { return nil }
    return bytes[4]
  }

  /// Keeps more than the longest row buffered, so the scanner never meets half a row.
  private func hasMoreText() throws -> Bool {
    if !isSourceEmpty, buffer.count - position <= Self.maximumRowBytes {
      buffer.removeFirst(position)
      position = 0
      while !isSourceEmpty, buffer.count < 2 * Self.maximumRowBytes {
        if let chunk = try source.next() { buffer += chunk } else { isSourceEmpty = true }
      }
    }
    return position < buffer.count
  }
}
