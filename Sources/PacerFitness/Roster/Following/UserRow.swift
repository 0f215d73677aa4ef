import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// One row of the app's table of users, by field.
struct UserRow {
  struct Value {
    let field: MemberField
    /// Empty if the row leaves it blank.
    let text: String
    /// Bytes that are not UTF-8 cannot be read.
    let isText: Bool
  }

  let id: String
  let values: [Value]
  private let country: String?

  /// Nil if the table has no row with that id.
  init?(_ id: String, of map: TableMap, in scope: Scope) throws {
    guard let cells = try map.row(id, in: scope.db) else { return nil }
    (self.id, country) = (id, map.country)
    values = try zip(map.sources, cells).map { source, cells in
      let field: MemberField = try scope.app.features.knownField(source.field)
      let texts: [String?] = cells.map { cell in
        guard case .blob(let bytes) = cell else { return cell.asID ?? "" }
        // A coach's id is written as the key of their row is.
        return field == .coach ? bytes.hex : String(validating: bytes, as: UTF8.self)?.trimmed
      }
      let merged: String = ColumnMap.merge(texts.map { $0 ?? "?" }, as: field)
      let text: String =
        field.isDate
        ? merged : ColumnTitle(source.columns.first ?? "").completing(merged, as: field)
      let isUnusable: Bool = field == .passwordHash && text.hasPrefix("!")
      return Value(field: field, text: isUnusable ? "" : text, isText: !texts.contains(nil))
    }
  }

  /// Nil if it is blank, or not read from this table.
  func value(of field: MemberField) -> Value? {
    values.first { $0.field == field && !$0.text.isEmpty }
  }

  /// Puts a value that is not blank among the fields, which must have the zone by then.
  func read(_ value: Value, into fields: inout MemberFields, in scope: Scope) throws {
    guard value.isText else { throw Failure.input("this is not text", remedy: "Write UTF-8.") }
    if value.field.isDate {
      fields.set(value.field, to: LocalMoment(try StoredTime(parsing: value.text)))
    } else if value.field == .phone {
      fields.phone = try scope.members.phone(
        value.text, of: fields, in: country.map(Country.init(parsing:)))
    } else {
      try fields.set(value.field, to: value.text)
      fields = try fields.resolved(in: scope, makesDo: true)
    }
  }

  /// Its email and phone as Pacer stores them. One that cannot be read is nobody's.
  func addresses(in scope: Scope) throws -> [String] {
    var fields = MemberFields()
    fields.id = MemberID(rawValue: id)
    for value in [MemberField.timezone, .email, .phone].compactMap(value) {
      do { try read(value, into: &fields, in: scope) } catch let failure as Failure
        where failure.kind == .input
      { continue }
    }
    return [fields.email?.description, fields.phone?.description].compactMap { $0 }
  }
}
