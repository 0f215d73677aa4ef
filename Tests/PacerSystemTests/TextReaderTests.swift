import PacerSystem
import Testing

@Suite struct TextReaderTests {
  let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  @Test(arguments: ["", "\u{FEFF}"], ["\n", "\r\n", "\r"])
  func readsEveryEncodingAlikeAcrossChunks(mark: String, lineEnd: String) throws {
    let saved = mark + String(repeating: "مريم,Işık💪" + lineEnd, count: 9000)
    let little = saved.utf16.flatMap { [UInt8($0 & 255), UInt8($0 >> 8)] }
    let big = saved.utf16.flatMap { [UInt8($0 >> 8), UInt8($0 & 255)] }
    for bytes in [saved.bytes, little, big] {
      let isSame =
        try Files.readText(folder.file(bytes)) == String(repeating: "مريم,Işık💪\n", count: 9000)
      #expect(isSame)
    }
  }

  @Test(arguments: [
    ("a\r\nb\r\nJos".bytes + [0xE9] + ",more\n".bytes, "file:3: the text is not valid UTF-8. Save"),
    ("a\n".bytes + [0xD9], "file:2: the text is not valid UTF-8"),
    ([0xFF, 0xFE, 0x61, 0, 0x62], "file:1: the text is not valid UTF-16"),
    ("PK\u{3}\u{4}".bytes, "is a spreadsheet"),
    ("name\nsome\0thing".bytes, "file:2: this is binary data"),
    ([UInt8](repeating: 0x61, count: 101), "larger than 100 bytes"),
  ])
  func refuses(bytes: [UInt8], message: String) {
    #expect(complaint { try Files.readText(folder.file(bytes), limit: 100) }.contains(message))
  }
}
