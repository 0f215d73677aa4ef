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

  /// How to tell, in another product's list, a column of ours from one that only shares its name.
  package enum Likeness: Sendable {
    /// It is taken to be ours, so a value that cannot be read is a fault.
    case certain
    /// It is ours if most of its values can be read, or nearly can.
    case byValues
    /// It is ours if most of its values pass this test.
    case byLooks(@Sendable (String) -> Bool)
  }

  package let name: String
  /// What else people call it, the surest first.
  package let aliases: [String]
  package let likeness: Likeness
  /// Whether a member can go back to not having it, or to its default.
  package let isClearable: Bool
  let reader: Reader

  package init(
    _ name: String, or aliases: [String] = [], likeness: Likeness = .byValues,
    isClearable: Bool = false, _ reader: Reader
  ) {
    self.name = name
    self.aliases = aliases
    self.likeness = likeness
    self.isClearable = isClearable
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
    "id",
    or: [
      "member id", "user id", "client id", "customer id", "external id", "uid", "local id",
      "member number", "member no", "üye no", "üye numarası", "müşteri no", "رقم العضو",
      "رقم العضوية", "رقم العميل", "المعرف",
    ], likeness: .certain, .text { $0.id = try MemberFields.id($1) })
  package static let email: MemberField = .init(
    "email",
    or: [
      "email address", "mail", "e-posta", "البريد الإلكتروني", "البريد", "primary email",
      "primary email address", "e-mail 1 - value", "email 1", "user email", "customer email",
      "client email", "contact email", "member email", "email id", "e-posta adresi",
      "e-mail adresi", "mail adresi", "عنوان البريد الإلكتروني", "بريد إلكتروني", "الإيميل",
      "إيميل", "billing email",
    ], likeness: .certain, isClearable: true, .text { $0.email = try EmailAddress(parsing: $1) })
  package static let phone: MemberField = .init(
    "phone",
    or: [
      // A mobile is surer than a plain phone, which may take no texts.
      "mobile", "mobile number", "mobile no", "mobile phone", "mobile phone number", "cell",
      "cell phone", "sms phone number", "cep telefonu", "cep tel", "cep", "gsm", "gsm no",
      "الجوال", "رقم الجوال", "الموبايل", "رقم الموبايل", "المحمول", "الهاتف المحمول", "جوال",
      "phone", "phone number", "phone no", "primary phone", "primary phone number",
      "phone 1 - value",
      "phone 1", "customer phone", "contact number", "tel", "telephone", "telefon",
      "telefon numarası", "telefon no", "tel no", "الهاتف", "رقم الهاتف", "هاتف",
      "phone 2 - value", "phone 2", "billing phone", "default address phone",
    ], likeness: .certain, isClearable: true, .text { $0.phone = try MemberFields.phone($1) })
  package static let fullName: MemberField = .init(
    "name",
    or: [
      "full name", "member name", "client name", "customer name", "contact name", "ad soyad",
      "adı soyadı", "isim soyisim", "ad ve soyad", "isim", "الاسم", "الاسم الكامل", "الاسم بالكامل",
      "اسم العضو", "اسم العميل", "display name",
    ], likeness: .certain, isClearable: true, .text { $0.name = try MemberFields.name($1) })
  package static let timezone: MemberField = .init(
    "timezone", or: ["zone", "tz", "zoneinfo", "saat dilimi", "المنطقة الزمنية"], isClearable: true,
    .text { $0.zone = try Zone(parsing: $1) })
  package static let locale: MemberField = .init(
    "locale", or: ["language", "lang", "preferred language", "dil", "اللغة"],
    // Any word may be a language, if one that Pacer lacks.
    likeness: .byLooks { $0.first?.isLetter == true }, isClearable: true,
    .text { $0.language = Language(parsing: $1) })
  package static let tier: MemberField = .init(
    "tier", or: ["subscription tier", "membership tier"], likeness: .certain, isClearable: true,
    .text { $0.tier = Tier(parsing: $1) })
  static let joined: MemberField = .init(
    "joined",
    or: [
      "joined at", "joined on", "join date", "date joined", "member since", "signup date",
      "registration date", "user registered", "kayıt tarihi", "üyelik tarihi", "katılım tarihi",
      "تاريخ الانضمام", "تاريخ التسجيل", "created at", "created", "create date", "date created",
      "created time", "creation date", "created date", "created on", "date added", "added",
      "sign up", "signed up", "تاريخ الاشتراك",
    ], likeness: .certain, .date { $0.joined = $1 })
  package static let role: MemberField = .init(
    "role", isClearable: true, .text { $0.role = try Member.Role(parsing: $1) })
  package static let coach: MemberField = .init(
    "coach", or: ["coach id"], isClearable: true, .text { $0.coach = try MemberFields.id($1) })
}
