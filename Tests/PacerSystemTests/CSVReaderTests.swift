import Glibc
import PacerSystem
import Testing

@Suite struct CSVReaderTests {
  let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  func read(_ text: String) throws -> (reader: CSVReader, rows: [CSVRow]) {
    let reader = try CSVReader(path: folder.file(text.bytes)) { $0.contains("email") }
    var rows: [CSVRow] = []
    while let row = try reader.next() { rows.append(row) }
    return (reader, rows)
  }

  @Test(arguments: [",", ";", "\t", "|"])
  func findsTheHeaderBelowATitle(delimiter: String) throws {
    let text = "\"Members, 2027\r\n\r\nname~email\r\n~\r\n\r\nMona~m@example.com"
    let (reader, rows) = try read(text.replacing("~", with: delimiter))
    #expect(reader.header == ["name", "email"])
    #expect(reader.headerLine == 3)
    #expect(rows.map(\.line) == [6])
    #expect(rows.map(\.cells) == [["Mona", "m@example.com"]])
  }

  @Test func obeysTheSeparatorLine() throws {
    #expect(try read("sep=^\nname^email\na,b^c\n").rows.map(\.cells) == [["a,b", "c"]])
  }

  @Test(arguments: [
    (#""a,b","say ""hi""","""#, ["a,b", #"say "hi""#, ""]),
    (#"  "a,b"  , c ,"#, ["a,b", "c", ""]),
    (#"5'11","Big" Joe"#, [#"5'11""#, #""Big" Joe"#]),
    ("\u{200F}مريم\u{A0},\u{202A}+20 100\u{202C}", ["مريم", "+20 100"]),
    ("\u{200E}\"a,b\",voilà", ["a,b", "voilà"]),
  ])
  func splits(row: String, cells: [String]) throws {
    #expect(try read("email,name\n" + row).rows.map(\.cells) == [cells])
  }

  @Test func countsLinesInsideQuotesAcrossRefills() throws {
    let long = String(repeating: "x", count: 200)
    let (reader, rows) = try read(
      "email,n\n" + (0..<4000).map { "\"\(long)\ny\",\($0)\n" }.joined())
    #expect(rows.map(\.line) == (0..<4000).map { 2 + 2 * $0 })
    #expect(rows.enumerated().allSatisfy { $1.cells == ["\(long)\ny", "\($0)"] })
    #expect(reader.bytesRead == Files.status(of: folder.path + "/file")?.size)
  }

  @Test func readsAPipe() throws {
    var ends: [Int32] = [0, 0]
    try #require(pipe(&ends) == 0)
    defer { close(ends[0]) }
    try Descriptor(ends[1], name: "pipe").write("email\nm@example.com\n".bytes)
    let reader = try CSVReader(path: "/dev/fd/\(ends[0])") { $0 == ["email"] }
    #expect(try reader.next()?.cells == ["m@example.com"])
  }

  @Test(arguments: [
    ("email,name\na,b\nc,\"open\nd,e\n", "file:3: a quote opens"),
    ("email,name\na,\"open\nb,\"Sam\"\n", "file:2: a quote opens"),
    ("email,name\n\"a\nb\",\"open", "file:3: a quote opens"),
    ("\n \n", "file is empty"),
    ("Mona,Cairo\n", "no header with known column names in the first 50 lines"),
  ])
  func refuses(text: String, message: String) {
    #expect(complaint { try read(text) }.contains(message))
  }

  @Test(arguments: [("x", "file:2: the row is longer"), ("x,", "more than 1,000 columns")])
  func statesItsLimits(piece: String, message: String) {
    #expect(
      complaint { try read("email\n" + String(repeating: piece, count: 270_000)) }.contains(message)
    )
  }
}
