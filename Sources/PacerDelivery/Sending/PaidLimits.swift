import PacerStore
import PacerSystem
import PacerTime

/// How much SMS and WhatsApp may send between them, and where. These are keys of `[SMS]`.
struct PaidLimits: Sendable {
  let perNumber: Int
  let perDay: Int
  /// Empty for anywhere.
  let countries: [Country]

  static let numberWindow: Span = .hours(1)

  init(_ section: SettingsSection) throws {
    perNumber = try section.value("PerNumber", default: 10, in: 1...100_000)
    perDay = try section.value("PerDay", default: 2000, in: 1...10_000_000)
    countries = try section.list("Countries")
  }

  /// The last tenth of a cap is kept for security messages, so that reminders lock nobody out.
  static func share(of cap: Int, isSecurity: Bool) -> Int { isSecurity ? cap : cap - cap / 10 }
}

extension Channel {
  static let paid: [Channel] = [.sms, .whatsapp]
}

extension Transaction {
  var startOfDay: Instant { Zone.utc.startOfDay(Zone.utc.date(at: now)) }

  func paidSendsToday() throws -> Int {
    let end: Instant = startOfDay + .days(1)
    return try count(
      "SELECT count(*) FROM pacer_paid_sends WHERE at >= \(startOfDay) AND at < \(end)"
    )
  }
}
