@testable import PacerFitness
@testable import PacerHTTP
@testable import PacerSystem

extension Parser {
  private static let requests: [String] = [
    "GET /v1/a%2Fb?x=1&y=%C3%A9+z HTTP/1.1\r\nHost: a\r\nCookie: s=1; t=2\r\n\r\n"
      + "GET http://a?b HTTP/1.0\r\n\r\n",
    "POST /reset HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 7\r\n\r\na=1&b=2",
    "PUT /x HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
      + "2\r\n{}\r\nA\r\n0123456789\r\n0\r\n\r\n",
  ]

  static let http = Parser(
    name: "http", samples: { requests.map(\.bytes) },
    words: ["\r\n", ":", "%", "%FF", "&", "FFFFFFFF", "Content-Length: 1\r\n", "A: b\r\n"]
  ) { input in
    let whole: Result<[String], ProtocolError> = try requests(in: input, size: .max)
    for size in [1, 7] {
      try require("pieces of \(size) give the same", requests(in: input, size: size) == whole)
    }
    _ = try whole.get()
  }

  private static let lists: [[UInt8]] = [
    "id,email,name\r\n1,a@example.com,\"Ali, \"\"Big\"\"\r\nH\"\r\n\r\n2, b@example.com ,ليلى\r\n"
      .bytes,
    "sep=;\nMembers\nPhone;First name;Last name\n=\"+201001234567\";A;B\n".bytes,
    [0xFF, 0xFE] + "id\tname\n7\t😀\n".utf16.flatMap { [UInt8($0 & 0xFF), UInt8($0 >> 8)] },
    // The start of a file is read at once, so only a longer one is ever split.
    ("id|name\r\n" + String(repeating: "1|é😀ليلى\r\n", count: 34)).bytes,
  ]

  static let csv = Parser(
    name: "csv", samples: { lists }, words: [",", ";", "\t", "\"", "\"\"", "\r\n", "\u{A0}", "id"]
  ) { input in
    let whole: [CSVRow]? = try unlessRefused { try rows(in: input, size: .max) }
    try require("pieces give the same", unlessRefused { try rows(in: input, size: 3) } == whole)
    guard let whole, let header = whole.first else { throw Failure.input("refused") }
    let lines: [String] = whole.map { row in
      row.cells.map { "\"\(String(utf8: $0.utf8.flatMap { $0 == 0x22 ? [$0, $0] : [$0] }))\"" }
        .joined(separator: ",")
    }
    let written: [UInt8] = ("\u{FEFF}sep=,\n" + lines.joined(separator: "\n")).bytes
    if !header.cells[0].folded.hasPrefix("sep") {
      try require(
        "the cells read back", rows(in: written, size: .max).map(\.cells) == whole.map(\.cells))
    }
    let columns = try ListColumns(
      header: header.cells, sample: Array(whole.dropFirst()), choices: ColumnChoices(),
      among: .fitness)
    for row in whole.dropFirst() {
      let values: [String] = try columns.values(in: row)
      try require("each column has a value", values.count == columns.fields.count)
    }
  }

  static let json = Parser(
    name: "json",
    samples: {
      [#"{"a": [1, -2.5e3, true, null], "b": {"c": "\u00e9\ud83d\ude00\n"}}"#, "[[[0]], \"ليلى\"]"]
        .map(\.bytes)
    }, words: ["{", "}", "[", "]", "\"", ",", ":", "\\", "\\ud800", "e", ".", "null"]
  ) { input in
    let value = try JSON(bytes: input)
    try require("it reads back", JSON(parsing: value.text) == value)
    try require("it is written on one line", !value.text.utf8.contains { $0 < 0x20 })
  }

  /// All that a route can learn of each request. Small limits let short input reach them.
  private static func requests(in input: [UInt8], size: Int) throws -> Result<
    [String], ProtocolError
  > {
    var limits = Limits()
    (limits.headBytes, limits.headerCount, limits.bodyBytes) = (200, 5, 64)
    let next: () -> [UInt8] = pieces(of: input, size: size)
    var reader = RequestReader(limits: limits) { _ in next() }
    var seen: [String] = []
    do {
      while let request = try reader.next() {
        try require("the body is within its limit", request.body.count <= limits.bodyBytes)
        try require("the headers are within theirs", request.headers.count <= limits.headerCount)
        seen += [request.method, request.body.hex, request.cookie("s") ?? ""]
        seen += request.headers.map { "\($0): \($1)" }.sorted()
        seen += try request.segments()
        seen += try (request.queryFields() + formFields(request.body)).flatMap { [$0, $1] }
      }
    } catch let refusal as ProtocolError {
      return .failure(refusal)
    }
    return .success(seen)
  }

  /// The header, then the rows.
  private static func rows(in input: [UInt8], size: Int) throws -> [CSVRow] {
    var search = HeaderSearch(choices: ColumnChoices(), among: .fitness)
    let reader = try CSVReader(
      TextReader(name: "members.csv", read: pieces(of: input, size: size)),
      isHeader: { search.isHeader($0) })
    var rows: [CSVRow] = [CSVRow(line: reader.headerLine, cells: reader.header)]
    while let row = try reader.next() { rows.append(row) }
    try require("lines ascend", zip(rows, rows.dropFirst()).allSatisfy { $0.line < $1.line })
    return rows
  }
}
