import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// What Expo or FCM calls one installation of the app.
package struct PushToken: Name, Parsable {
  package let rawValue: String

  private static let maximumLength: Int = 4096

  package init(rawValue: String) { self.rawValue = rawValue }

  package init(parsing text: String) throws {
    rawValue = text.trimmed
    guard (1...Self.maximumLength).contains(rawValue.utf8.count),
      rawValue.utf8.allSatisfy({ (0x21...0x7E).contains($0) })
    else {
      throw Failure.input("that is not a push token", remedy: "Pass it on as the device gave it.")
    }
  }
}

package struct PushTokens: Operations {
  package let scope: Scope

  /// Beyond this the oldest goes, since reinstalling the app leaves a token behind.
  private static let mostDevices: Int = 10

  package func all(of member: MemberKey) throws -> [PushToken] {
    try db.all("SELECT token FROM pacer_push_tokens WHERE member = \(member) ORDER BY rowid")
  }

  package func add(_ token: PushToken, for member: MemberKey) throws {
    try db.run("REPLACE INTO pacer_push_tokens VALUES (\(token), \(member), \(now))")
    for old in try all(of: member).dropLast(Self.mostDevices) { try remove(old, of: member) }
  }

  /// With no `member`, whoever has it.
  package func remove(_ token: PushToken, of member: MemberKey?) throws {
    try db.run(
      "DELETE FROM pacer_push_tokens WHERE token = \(token) AND \("member", ifGiven: member)")
  }
}

extension Scope {
  package var pushTokens: PushTokens { PushTokens(scope: self) }
}
