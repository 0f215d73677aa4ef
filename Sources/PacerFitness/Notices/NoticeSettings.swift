import PacerMembers
import PacerSystem

struct NoticeSettings: SectionSettings {
  let quietHours: QuietHours

  static let section: String = "Messages"

  init(_ section: SettingsSection) throws {
    quietHours = try section.value("QuietHours", default: .usual)
  }
}

struct LinkSettings: SectionSettings {
  /// Where the pages that links open are served, without a final slash. Never taken from a request.
  private let base: String

  static let section: String = "Accounts"

  init(_ section: SettingsSection) throws {
    let given: WebAddress? = try section.optional("LinkBase", check: Self.checkedBase)
    let text: String = given?.text ?? "http://localhost:8080"
    base = text.hasSuffix("/") ? String(text.dropLast()) : text
  }

  func link(to page: String, token: String) -> String { "\(base)/\(page)?token=\(token)" }

  static func checkedPage(_ address: WebAddress) throws -> WebAddress {
    guard address.scheme.hasPrefix("http") else {
      throw Failure.input("a browser cannot open \(address)", remedy: "Start it with https://.")
    }
    return address
  }

  private static func checkedBase(_ address: WebAddress) throws -> WebAddress {
    guard !address.text.contains("?") else {
      throw Failure.input("a path cannot follow a query", remedy: "Leave out the part from ? on.")
    }
    return try checkedPage(address)
  }
}

extension FitnessSettings {
  var notices: NoticeSettings { self[NoticeSettings.self] }
  var links: LinkSettings { self[LinkSettings.self] }
}
