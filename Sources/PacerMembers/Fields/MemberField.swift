import PacerDelivery
import PacerSystem
import PacerTime

/// Something that can be said about a member, as a column, a JSON key or an operand.
package struct MemberField: Sendable, Equatable {
  /// Puts a value that is not blank among the fields.
  package enum Reader: Sendable {
    case text(@Sendable (inout MemberFields, String) throws -> Void)
    /// Text too, which JSON may give as an array.
    case list(@Sendable (inout MemberFields, String) throws -> Void)
    case date(@Sendable (inout MemberFields, LocalMoment) -> Void)
  }

  package let name: String
  /// What else people call it.
  let aliases: [String]
  let reader: Reader

  package init(_ name: String, or aliases: [String] = [], _ reader: Reader) {
    self.name = name
    self.aliases = aliases
    self.reader = reader
  }

  package var isDate: Bool { if case .date = reader { true } else { false } }

  package static func == (left: MemberField, right: MemberField) -> Bool { left.name == right.name }

  func text(of value: JSON) throws -> String {
    switch (value, reader) {
    case (.array(let items), .list):
      return items.isEmpty ? "none" : items.map(\.plainText).joined(separator: ", ")
    case (.array, _), (.object, _), (.bool, _):
      throw Failure.input("this takes text or a number", remedy: "Give one plain value.")
    default: return value.plainText
    }
  }
}

extension MemberField {
  package static let id: MemberField = .init(
    "id", or: ["member id", "user id", "client id", "customer id", "external id"],
    .text { $0.id = try MemberFields.id($1) })
  package static let email: MemberField = .init(
    "email", or: ["email address", "mail", "e-posta", "البريد الإلكتروني", "البريد"],
    .text { $0.email = try EmailAddress(parsing: $1) })
  package static let phone: MemberField = .init(
    "phone",
    or: [
      "phone number", "phone no", "mobile", "mobile number", "mobile no", "mobile phone", "cell",
      "cell phone", "tel", "telephone", "telefon", "الهاتف", "رقم الهاتف", "الجوال", "رقم الجوال",
    ], .text { $0.phone = try MemberFields.phone($1) })
  package static let fullName: MemberField = .init(
    "name", or: ["full name", "member name", "client name", "ad soyad", "adı soyadı", "الاسم"],
    .text { $0.name = try MemberFields.name($1) })
  package static let timezone: MemberField = .init(
    "timezone", or: ["zone", "tz", "saat dilimi", "المنطقة الزمنية"],
    .text { $0.zone = try Zone(parsing: $1) })
  package static let locale: MemberField = .init(
    "locale", or: ["language", "lang", "dil", "اللغة"],
    .text { $0.language = try Language(parsing: $1) })
  package static let tier: MemberField = .init(
    "tier", or: ["subscription tier", "membership tier"], .text { $0.tier = try Tier(parsing: $1) })
  static let joined: MemberField = .init(
    "joined", or: ["joined at", "joined on", "join date", "date joined", "member since"],
    .date { $0.joined = $1 })
  package static let role: MemberField = .init(
    "role", .text { $0.role = try Member.Role(parsing: $1) })
  package static let coach: MemberField = .init(
    "coach", or: ["coach id"], .text { $0.coach = try MemberFields.id($1) })
}
