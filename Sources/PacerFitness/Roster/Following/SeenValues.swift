import PacerMembers
import PacerStore
import PacerSystem

/// What has been applied of a row. A column changes its member only when the app changes it, so a
/// tier that has lapsed, or a password that was reset, is not undone by the next look at the row.
struct SeenValues: Storable, Equatable {
  private var digests: Set<UInt64> = []

  private static let length: Int = 5

  init() {}

  /// As they are once every value of the row has been applied.
  init(allOf row: UserRow) {
    for value in row.values where !value.text.isEmpty { note(value, isApplied: true) }
  }

  init(sqlValue: SQLValue) throws {
    let bytes: [UInt8] = try [UInt8]?(sqlValue: sqlValue) ?? []
    for start in stride(from: 0, to: bytes.count, by: Self.length) {
      digests.insert(Self.number(bytes[start...]))
    }
  }

  var sqlValue: SQLValue {
    .blob(
      digests.sorted().flatMap { digest in
        (0..<Self.length).reversed().map { UInt8(truncatingIfNeeded: digest >> (8 * $0)) }
      })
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

  private static func digest(_ field: MemberField, _ text: String) -> UInt64 {
    number(Digest.sha256("\(field.name)=\(text)".bytes)[...])
  }

  private static func number(_ bytes: ArraySlice<UInt8>) -> UInt64 {
    bytes.prefix(length).reduce(0) { $0 << 8 | UInt64($1) }
  }
}
