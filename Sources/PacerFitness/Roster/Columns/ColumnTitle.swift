import PacerMembers
import PacerSystem

/// A column's title, which may end in a remark: `Email [Required]`, `Weight (lbs)`,
/// `Created (UTC+3)`.
struct ColumnTitle {
  /// Without the remark.
  private(set) var name: String
  private var unit: String?
  private var zone: String?

  private static let asides: [String] = ["required", "optional", "uploadonly", "kg", "cm"]
  private static let units: [String: String] = [
    "lb": "lb", "lbs": "lb", "pounds": "lb", "in": "in", "inches": "in",
  ]

  init(_ title: String) {
    name = title
    guard
      let start = title.lastIndex(where: "([".contains) ?? title.lastIndex(where: " _".contains)
    else { return }
    let remark = String(title[start...].filter { !"()[]_ ".contains($0) })
    unit = Self.units[remark.folded]
    if ["utc", "gmt"].contains(remark.prefix(3).lowercased()) { zone = remark }
    if unit ?? zone != nil || Self.asides.contains(remark.folded) { name = String(title[..<start]) }
  }

  /// The value with the title's unit or zone, unless it has one of its own.
  func completing(_ text: String, as field: MemberField) -> String {
    if let unit, ["weight", "height"].contains(field.name), text.last?.isNumber == true,
      !text.contains(where: "'’′f".contains)
    {
      return "\(text) \(unit)"
    }
    // A bare date is the same day everywhere.
    guard let zone, field.isDate, let clock = text.cut(at: ":")?.after,
      !clock.contains(where: "+-ZzUG".contains)
    else { return text }
    return "\(text) \(zone)"
  }
}
