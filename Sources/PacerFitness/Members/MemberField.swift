import PacerSystem

/// The name of something that can be said about a member, as a column or a JSON key.
package enum MemberField: String, CaseIterable, Sendable {
  case id, email, phone, name, timezone, locale, tier
  case quotaAnchor = "quota_anchor"
  case anchorDay = "anchor_day"
  case joined, renews, role, coach
  case passwordHash = "password_hash"

  /// What else people call it. Case, spaces and punctuation do not matter.
  var headerAliases: [String] {
    switch self {
    case .id: ["member id", "user id", "client id", "customer id", "external id"]
    case .email: ["email address", "mail", "e-posta", "البريد الإلكتروني", "البريد"]
    case .phone:
      [
        "phone number", "phone no", "mobile", "mobile number", "mobile no", "mobile phone", "cell",
        "cell phone", "tel", "telephone", "telefon", "الهاتف", "رقم الهاتف", "الجوال", "رقم الجوال",
      ]
    case .name: ["full name", "member name", "client name", "ad soyad", "adı soyadı", "الاسم"]
    case .timezone: ["zone", "tz", "saat dilimi", "المنطقة الزمنية"]
    case .locale: ["language", "lang", "dil", "اللغة"]
    case .tier: ["subscription tier", "membership tier"]
    case .quotaAnchor: ["anchor"]
    case .anchorDay: ["quota anchor day"]
    case .joined: ["joined at", "joined on", "join date", "date joined", "member since"]
    case .renews: ["renews at", "renews on", "renewal", "renewal date"]
    case .role: []
    case .coach: ["coach id"]
    case .passwordHash: ["bcrypt hash"]
    }
  }
}

/// Anything that can be set by name: a field, or the answer to an intake question.
package enum MemberAttribute: Hashable, Sendable {
  case field(MemberField)
  case answer(Intake.Question)

  package static let all: [MemberAttribute] =
    MemberField.allCases.map(field) + Intake.Question.allCases.map(answer)

  private static let byFoldedName: [String: MemberAttribute] = Dictionary(
    all.flatMap { attribute in attribute.names.map { ($0.folded, attribute) } }
  ) { first, _ in first }

  package init?(named name: String) {
    guard let attribute = Self.byFoldedName[name.folded] else { return nil }
    self = attribute
  }

  package var name: String { names[0] }

  private var names: [String] {
    switch self {
    case .field(let field): [field.rawValue] + field.headerAliases
    case .answer(let question): [question.rawValue] + question.headerAliases
    }
  }
}
