import PacerSystem
import Testing

private struct Place: Record, Equatable {
  let city: String
}

private struct Visit: Record {
  let visitorID: Int
  let leftAt: String?
  @Omitted var note: String?
  @Inline var place: Place?
  let stops: [Place]
}

struct RecordTests {
  @Test(arguments: [
    #"{"visitor_id":7,"left_at":null,"stops":[]}"#,
    #"{"visitor_id":7,"left_at":"noon","note":"a","city":"Cairo","stops":[{"city":"Giza"}]}"#,
  ])
  func itsJSONFollowsItsProperties(text: String) throws {
    let isFull = text.contains("noon")
    let visit = Visit(
      visitorID: 7, leftAt: isFull ? "noon" : nil, note: isFull ? "a" : nil,
      place: isFull ? Place(city: "Cairo") : nil, stops: isFull ? [Place(city: "Giza")] : [])
    #expect(visit.json.text == text)
    #expect(try Visit(json: JSON(parsing: text)).json.text == text)
  }

  @Test func soDoesItsSchema() {
    let properties: [Schema.Property] = [
      .init("visitor_id", .integer), .init("left_at", .nullable(.string())),
      .init("note", .string(), isRequired: false), .init("city", .string(), isRequired: false),
      .init("stops", .array(.object(name: "Place", [.init("city", .string())]))),
    ]
    #expect(Visit.schema == .object(name: "Visit", properties))
  }

  @Test func aWrongFieldIsNamed() throws {
    let failure = try #require(throws: Failure.self) { try Place(json: ["city": 3]) }
    #expect(failure.cause == "city: expected text but found '3'")
  }
}
