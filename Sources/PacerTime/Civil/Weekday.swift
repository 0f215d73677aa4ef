import PacerSystem

/// The raw value is the short form that is stored and shown, such as `mon`.
package enum Weekday: String, CaseIterable, Sendable {
  case sunday = "sun"
  case monday = "mon"
  case tuesday = "tue"
  case wednesday = "wed"
  case thursday = "thu"
  case friday = "fri"
  case saturday = "sat"

  package static let allCases: [Weekday] = [
    .sunday, .monday, .tuesday, .wednesday, .thursday, .friday, .saturday,
  ]

  /// Counts on from Sunday, which is 0 and 7.
  package init(wrapping number: Int) { self = Self.allCases[number.modulo(7)] }

  /// 0 for Sunday to 6 for Saturday.
  package var number: Int {
    switch self {
    case .sunday: 0
    case .monday: 1
    case .tuesday: 2
    case .wednesday: 3
    case .thursday: 4
    case .friday: 5
    case .saturday: 6
    }
  }

  /// In English, as in `Monday`.
  package var name: String { Self.names[number] }

  static let names: [String] = [
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday",
  ]
}

extension Weekday: Choice, CustomStringConvertible {
  /// The English name, or at least its first two letters.
  package init(parsing text: String) throws {
    let typed: String = text.folded
    guard typed.count >= 2,
      let match = Self.allCases.first(where: { $0.name.lowercased().hasPrefix(typed) })
    else { throw Failure.unknown("weekday", text, among: Self.names) }
    self = match
  }

  package static var noun: String { "weekday" }
  package var description: String { rawValue }
}
