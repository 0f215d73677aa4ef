/// Splits one row off the start of some UTF-8 text with LF line ends.
struct CSVScanner {
  private static var quote: UInt8 { 0x22 }

  private let bytes: UnsafeBufferPointer<UInt8>
  private let delimiter: UInt8
  private(set) var position: Int = 0
  /// Line ends passed. After a failure, those before the cell at fault.
  private(set) var lineEnds: Int = 0

  init(_ text: Slice<UnsafeBufferPointer<UInt8>>, delimiter: UInt8) {
    bytes = UnsafeBufferPointer(rebasing: text.prefix(CSVReader.maximumRowBytes + 1))
    self.delimiter = delimiter
  }

  mutating func row() throws(Failure) -> [String] {
    var cells: [String] = []
    cells.reserveCapacity(16)
    while true {
      let quoted: String? = try quotedCell()
      let cell: String = quoted ?? plainCell()
      if cells.count < CSVReader.maximumColumns {
        cells.append(cell)
      } else if !cell.isEmpty {
        throw Failure.input(
          "the row has more than \(CSVReader.maximumColumns.counting("column"))",
          remedy: "Remove the columns that are not needed.")
      }
      guard position <= CSVReader.maximumRowBytes else { throw Self.rowTooLong }
      if position == bytes.count { return cells }
      position += 1
      if bytes[position - 1] == .lineFeed {
        lineEnds += 1
        return cells
      }
    }
  }

  private mutating func plainCell() -> String {
    let start: Int = position
    while !endsCell(at: position) { position += 1 }
    return trimmedText(from: start, to: position)
  }

  /// Nil if the cell is not wrapped in quotes; any it holds are then plain text.
  private mutating func quotedCell() throws(Failure) -> String? {
    let opening: Int = skippingPadding(from: position)
    guard opening < bytes.count, bytes[opening] == Self.quote else { return nil }
    var index: Int = opening + 1
    var innerLineEnds: Int = 0
    var spansCells: Bool = false
    var hasDoubledQuote: Bool = false
    while index < bytes.count {
      if bytes[index] == Self.quote {
        guard index + 1 < bytes.count, bytes[index + 1] == Self.quote else { break }
        hasDoubledQuote = true
        index += 1
      } else if endsCell(at: index) {
        spansCells = true
        if bytes[index] == .lineFeed { innerLineEnds += 1 }
      }
      index += 1
    }
    guard index < bytes.count else { throw Self.unclosedQuote }
    let end: Int = skippingPadding(from: index + 1)
    guard endsCell(at: end) else {
      // Text follows the closing quote. Within one cell, as in `"Big" Joe`, the quotes are plain
      // text. If a delimiter or line end lies between them, the first was probably never closed.
      if spansCells { throw Self.unclosedQuote }
      return nil
    }
    position = end
    lineEnds += innerLineEnds
    let text: String = trimmedText(from: opening + 1, to: index)
    return hasDoubledQuote ? Self.undoublingQuotes(in: text) : text
  }

  static let rowTooLong: Failure = .input(
    "the row is longer than \(CSVReader.maximumRowBytes.counting("byte"))",
    remedy: "Check that this is a CSV file with one record a line.")

  private static let unclosedQuote: Failure = .input(
    "a quote opens a cell here but does not close it",
    remedy: "End the cell with a quote, and double any quote inside it.")

  private static func undoublingQuotes(in text: String) -> String {
    var isSecond: Bool = true
    let kept: [UInt8] = text.utf8.filter { byte in
      guard byte == quote else { return true }
      isSecond.toggle()
      return isSecond
    }
    return String(utf8: kept)
  }

  private func endsCell(at index: Int) -> Bool {
    index == bytes.count || bytes[index] == delimiter || bytes[index] == .lineFeed
  }

  private func skippingPadding(from start: Int) -> Int {
    var index: Int = start
    while !endsCell(at: index), let width = paddingWidth(at: index) { index += width }
    return index
  }

  private func trimmedText(from start: Int, to end: Int) -> String {
    var (start, end): (Int, Int) = (start, end)
    while start < end, let width = paddingWidth(at: start) { start += width }
    while start < end {
      var last: Int = end - 1
      while last > start, UTF8.isContinuation(bytes[last]) { last -= 1 }
      if paddingWidth(at: last) == nil { break }
      end = last
    }
    let text = UnsafeBufferPointer<UInt8>(rebasing: bytes[start..<end])
    return String(decoding: text, as: UTF8.self)
  }

  /// The length of the space or invisible direction mark at `index`, if there is one.
  private func paddingWidth(at index: Int) -> Int? {
    let lead: UInt8 = bytes[index]
    if lead < 0x80 { return lead == 0x20 || lead == 0x09 || lead == .lineFeed ? 1 : nil }
    let width: Int = (~lead).leadingZeroBitCount
    guard (2...3).contains(width), index + width <= bytes.count else { return nil }
    var scalar = Int(lead & (0x7F >> width))
    for offset in 1..<width { scalar = scalar << 6 | Int(bytes[index + offset] & 0x3F) }
    switch scalar {
    case 0xA0, 0x061C, 0x2000...0x200B, 0x200E, 0x200F, 0x202A...0x202F, 0x2066...0x2069, 0x3000,
      0xFEFF:
      return width
    default: return nil
    }
  }
}
