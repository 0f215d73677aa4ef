import PacerSystem
import PacerTime

struct CodeSettings: Sendable {
  let life: Span
  let cooldown: Span
  let perNumber: Int
  let perClient: Int
  let window: Span

  init(_ section: SettingsSection) throws {
    let spans: ClosedRange<Span> = .seconds(1)...(.days(1))
    life = try section.value("CodeLife", default: .minutes(10), in: .seconds(30)...(.minutes(10)))
    cooldown = try section.value("CodeCooldown", default: .minutes(30), in: spans)
    perNumber = try section.value("CodesPerNumber", default: 5, in: 1...100)
    perClient = try section.value("CodesPerClient", default: 30, in: 1...100_000)
    window = try section.value("CodeWindow", default: .hours(1), in: spans)
  }
}
