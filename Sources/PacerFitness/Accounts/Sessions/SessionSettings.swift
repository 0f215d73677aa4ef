import PacerSystem
import PacerTime

struct SessionSettings: Sendable {
  let idleLimit: Span
  let refreshLife: Span
  let recentSignIn: Span
  let temporaryPasswordLife: Span

  init(_ section: SettingsSection) throws {
    let spans: ClosedRange<Span> = .seconds(10)...(.days(365))
    idleLimit = try section.value("SessionIdle", default: .minutes(30), in: spans)
    refreshLife = try section.value("RefreshLife", default: .days(30), in: spans)
    recentSignIn = try section.value("RecentSignIn", default: .minutes(5), in: spans)
    temporaryPasswordLife = try section.value("TemporaryPasswordLife", default: .days(7), in: spans)
  }
}
