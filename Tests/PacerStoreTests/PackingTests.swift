import Testing

@testable import PacerStore

struct PackingTests {
  @Test(arguments: [
    ("0bd62288-957f-3b57-4dd8-f64aea7a4876", 16), ("0BD62288-957F-3B57-4DD8-F64AEA7A4876", 17),
    ("00000000-0000-0000-0000-000000000000", 16), ("0bd62288-957F-3b57-4dd8-f64aea7a4876", nil),
    ("0bd6228-8957f-3b57-4dd8-f64aea7a4876", nil), ("0bd62288-957g-3b57-4dd8-f64aea7a4876", nil),
    ("0bd62288-957f-3b57-4dd8-f64aea7a48é", nil), ("sixteen letters!", nil), ("", nil),
  ])
  func onlyAUUIDIsPackedAndAnyTextComesBack(text: String, bytes: Int?) throws {
    let stored = PackedText(text).sqlValue
    #expect((try? [UInt8](sqlValue: stored))?.count == bytes)
    #expect(try PackedText(sqlValue: stored).text == text)
  }

  @Test func numbersComeBack() throws {
    let numbers: [Int?] = [nil, 0, 1, -1, 63, 64, -64, 1 << 48, -(1 << 48), nil]
    #expect(try PackedNumbers(sqlValue: PackedNumbers(numbers).sqlValue).numbers == numbers)
  }

  @Test func theirFormatIsFixed() {
    #expect(PackedNumbers([nil, 0, -1, 64]).sqlValue == .blob([0, 1, 2, 0x81, 1]))
  }

  @Test func damagedNumbersAreRefused() {
    #expect(throws: (any Error).self) {
      try PackedNumbers(sqlValue: .blob(Array(repeating: 0xFF, count: 20)))
    }
  }
}
