import PacerEngine
import PacerStore
import PacerSystem

/// A switch for every tier. Pacer acts on its own two, and the app on any others.
package struct Flag: Term {
  package let rawValue: String

  package static let noun: String = "flag"
  package static let attachments: Flag = "attachments"
  package static let ratingPrompts: Flag = "rating_prompts"
  fileprivate static let own: [String] = [attachments.rawValue, ratingPrompts.rawValue]

  package init(rawValue: String) { self.rawValue = rawValue }
}

package struct Flags: Operations {
  package let scope: Scope

  private static let most: Int = 500

  package func isOn(_ flag: Flag) throws -> Bool {
    try db.exists("SELECT 1 FROM pacer_flags WHERE flag = \(flag) AND enabled")
  }

  func all() throws -> [String: Bool] {
    let rows: [(String, Bool)] = try db.all("SELECT flag, enabled FROM pacer_flags")
    return Dictionary(rows) { first, _ in first }
  }

  /// Adds the flag if it is new.
  package func set(_ typed: Flag, to isEnabled: Bool, by actor: Actor) throws {
    let flags: [String: Bool] = try all()
    let name: String =
      try (Flag.own + flags.keys).first(where: typed.isSpelled) ?? admit(typed, beside: flags.count)
    guard flags[name] != isEnabled else { return }
    try db.run("REPLACE INTO pacer_flags VALUES (\(name), \(isEnabled))")
    try db.audit.record(
      "flag.edit", on: name, by: actor, before: flags[name].json, after: isEnabled.json)
  }

  package func remove(_ typed: Flag, by actor: Actor) throws {
    let flags: [String: Bool] = try all()
    guard let name = flags.keys.first(where: typed.isSpelled) else {
      throw Failure.unknown(Flag.noun, typed.rawValue, among: flags.keys.sorted()).because(.missing)
    }
    guard !Flag.own.contains(name) else {
      throw Failure.input("Pacer itself goes by \(name)", remedy: "Turn it off instead.")
    }
    try db.run("DELETE FROM pacer_flags WHERE flag = \(name)")
    try db.audit.record("flag.remove", on: name, by: actor, before: flags[name].json)
  }

  /// A slip for one of Pacer's own would seem to turn it off, and leave it on.
  private func admit(_ typed: Flag, beside count: Int) throws -> String {
    let name: String = try typed.coined().rawValue
    if let meant = nearestName(to: name, among: Flag.own), abs(meant.count - name.count) <= 2 {
      throw Failure.unknown(Flag.noun, name, among: [meant]).because(.missing)
    }
    guard count < Self.most else {
      throw Failure.input("there are already \(Self.most) flags", remedy: "Remove one first.")
    }
    return name
  }
}

extension Scope {
  package var flags: Flags { Flags(scope: self) }
}
