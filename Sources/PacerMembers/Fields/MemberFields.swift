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
  /// What was given in place of `language`.
  package private(set) var lackingLanguage: String?
  /// The fields to take away, or to put back to their default.
  package private(set) var cleared: [MemberField] = []
  /// Those that were given as empty text. What that means is for the caller to say.
  private var emptied: [MemberField] = []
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
      let field: MemberField = try features.knownField(entry.name)
      guard given.insert(field.name).inserted else {
        throw Failure.input("\(field.name) is given twice", remedy: "Keep one of them.")
      }
      if entry.value.string?.trimmed == "" { emptied.append(field) }
      try locating(field.name) { try set(field, to: field.text(of: entry.value).trimmed) }
    }
  }

  package mutating func clear(_ field: MemberField) throws {
    guard field.isClearable else {
      throw Failure.input("\(field.name) cannot be cleared", remedy: "Give it another value.")
    }
    cleared.append(field)
    if field == .tier { tier = .freemium }
    if field == .role { role = .member }
  }

  /// For an edit, in which empty text clears a field. A form's empty box must not cost a member
  /// their tier or role, so those are refused. A record that `mayCreate` them skips such fields.
  package func clearingEmptied(mayCreate: Bool = false) throws -> MemberFields {
    var fields: MemberFields = self
    for field in emptied {
      let isGuarded: Bool = field == .tier || field == .role
      if mayCreate, isGuarded || !field.isClearable { continue }
      guard !isGuarded else {
        throw Failure.input("\(field.name) is empty", remedy: "Name one, or leave it out.")
      }
      try fields.clear(field)
    }
    return fields
  }

  /// What a field comes to for a member who has `held`.
  package func value<Value>(_ field: MemberField, _ given: Value?, or held: Value?) -> Value? {
    given ?? (cleared.contains(field) ? nil : held)
  }

  /// The same, with the tier and the language that were typed replaced by those that are meant. A
  /// source that cannot be asked again `makesDo` with the usual language for one that Pacer lacks.
  package func resolved(in scope: Scope, makesDo: Bool = false) throws -> MemberFields {
    var fields: MemberFields = self
    fields.tier = try locating(MemberField.tier.name) { try tier.map(scope.tiers.named) }
    guard let language else { return fields }
    if makesDo, try scope.app.languages.find(language) == nil {
      fields.language = scope.app.settings.members.language
      fields.lackingLanguage = language.rawValue
    } else {
      fields.language = try locating(MemberField.locale.name) {
        try scope.app.languages.named(language)
      }
    }
    return fields
  }

  /// Only for a field that `isDate`.
  package mutating func set(_ field: MemberField, to moment: LocalMoment) {
    if case .date(let read) = field.reader { read(&self, moment) }
  }

  /// A feature keeps its own fields here, under a type of its own.
  package subscript<Own: Sendable>(type: Own.Type) -> Own? {
    get { ofFeatures[ObjectIdentifier(type)] as? Own }
    set { ofFeatures[ObjectIdentifier(type)] = newValue }
  }

  /// Blank text leaves the field as it is.
  package mutating func set(
    _ field: MemberField, to text: String, dateOrder: DateOrder? = nil
  )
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

  package init(_ time: StoredTime) {
    switch time {
    case .instant(let instant): self = .exact(instant)
    case .date(let date): self = .local(CivilTime(date: date, time: .midnight))
    }
  }

  package func instant(in zone: Zone) -> Instant {
    switch self {
    case .exact(let instant): instant
    case .local(let time): zone.instant(of: time)
    }
  }
}
