import PacerMembers
import PacerStore
import PacerSystem

/// What has been applied of a row. A column changes its member only when the app changes it, so a
/// tier that has lapsed, or a password that was reset, is not undone by the next look at the row.
struct SeenValues: Storable, Equatable {
  private var digests: Set<[UInt8]> = []

  private static let length: Int = 5

  init() {}

  init(sqlValue: SQLValue) throws {
    let bytes: [UInt8] = try [UInt8]?(sqlValue: sqlValue) ?? []
    digests = Set(
      stride(from: 0, to: bytes.count, by: Self.length).map {
        Array(bytes[$0...].prefix(Self.length))
      })
  }

  var sqlValue: SQLValue {
    .blob(digests.sorted { $0.lexicographicallyPrecedes($1) }.flatMap { $0 })
  }

  /// Whether the field had any value, good or bad.
  func had(_ field: MemberField) -> Bool { digests.contains(Self.digest(field, "")) }

  func hasApplied(_ value: UserRow.Value) -> Bool {
    digests.contains(Self.digest(value.field, value.text))
  }

  mutating func note(_ value: UserRow.Value, isApplied: Bool) {
    digests.insert(Self.digest(value.field, ""))
    if isApplied { digests.insert(Self.digest(value.field, value.text)) }
  }

  private static func digest(_ field: MemberField, _ text: String) -> [UInt8] {
    Array(Digest.sha256("\(field.name)=\(text)".bytes).prefix(length))
  }
}
