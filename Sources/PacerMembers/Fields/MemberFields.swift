import PacerDelivery
import PacerSystem
import PacerTime

/// What an import row, a request or the app says about a member. Nil leaves a field as it is.
package struct MemberFields: Sendable {
  package var id: MemberID?
  package var email: EmailAddress?
  package var phone: PhoneNumber?
  package var name: String?
  package var zone: Zone?
  package var language: Language?
  package var role: Member.Role?
  package var coach: MemberID?
  package var tier: Tier?
  package var joined: LocalMoment?
  private var ofFeatures: [ObjectIdentifier: any Sendable] = [:]

  package init() {}

  /// Reads an object whose keys are the import's column names.
  package init(json: JSON, among features: FeatureSet) throws {
    guard case .object(let entries) = json else {
      throw Failure.input(
        "a member must be a JSON object", remedy: #"Write it like {"email": "sara@example.com"}."#)
    }
    var given: Set<String> = []
    for entry in entries {
      guard let field = features.field(named: entry.name) else {
        throw Failure.unknown("field", entry.name, among: features.fields.map(\.name))
      }
      guard given.insert(field.name).inserted else {
        throw Failure.input("\(field.name) is given twice", remedy: "Keep one of them.")
      }
      try locating(field.name) { try set(field, to: field.text(of: entry.value).trimmed) }
    }
  }

  /// A feature keeps its own fields here, under a type of its own.
  package subscript<Own: Sendable>(type: Own.Type) -> Own? {
    get { ofFeatures[ObjectIdentifier(type)] as? Own }
    set { ofFeatures[ObjectIdentifier(type)] = newValue }
  }

  /// Blank text leaves the field as it is.
  package mutating func set(_ field: MemberField, to text: String, dateOrder: DateOrder? = nil)
    throws
  {
    guard !Self.isBlank(text) else { return }
    switch field.reader {
    case .text(let read), .list(let read): try read(&self, text)
    case .date(let read): read(&self, try WrittenDate(parsing: text).moment(order: dateOrder))
    }
  }

  /// How spreadsheets, databases and people write "nothing here".
  private static let placeholders: Set<String> = [
    "", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "-", "–", "—",
  ]

  package static func isBlank(_ text: String) -> Bool {
    text.utf8.count < 5 && placeholders.contains(text)
  }
}

extension Optional where Wrapped: Equatable {
  /// For a field of `MemberFields`: whether it is given, and is not what is `held`.
  package func differs(from held: @autoclosure () throws -> Wrapped?) rethrows -> Bool {
    try self != nil && self != held()
  }
}

/// An exact instant, or a date or time that means the member's own.
package enum LocalMoment: Sendable, Equatable {
  case exact(Instant)
  case local(CivilTime)

  package func instant(in zone: Zone) -> Instant {
    switch self {
    case .exact(let instant): instant
    case .local(let time): zone.instant(of: time)
    }
  }
}
