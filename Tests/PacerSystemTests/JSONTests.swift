import PacerSystem
import Testing

@Suite struct JSONTests {
  @Test func roundTripsInOrder() throws {
    let text = #"{"b":[1,-2.5,true,null],"a":"line\nمرحبا \"x\" \u0001"}"#
    #expect(try JSON(parsing: text).text == text)
  }

  @Test func joinsSurrogatePairs() throws {
    #expect(try JSON(parsing: #""\ud83d\udcaa""#) == .string("💪"))
  }

  @Test(arguments: ["", "{", "[1,]", "01", "1.", #"{"a":1,"a":2}"#, "1e999", "\"\n\"", "{} x"])
  func refuses(text: String) {
    #expect(throws: Failure.self) { try JSON(parsing: text) }
  }

  @Test func refusesDeepNesting() {
    #expect(throws: Failure.input("invalid JSON at byte 34: nested more than 32 deep")) {
      try JSON(parsing: String(repeating: "[", count: 100_000))
    }
  }
}
