import PacerEngine
import PacerStore
import PacerSystem

/// Who agreed to which version of what, and when.
package struct Consents: Feature {
  enum Giver: String, Storable {
    case member, guardian
  }

  let scope: Scope

  private static let mostPerMember: Int = 1000

  /// Agreeing again keeps the first time.
  package func record(_ document: Label, version: Label, of member: Member) throws {
    guard member.status != .deleted else { throw Refusal.memberDeleted }
    let count: Int = try db.count(
      "SELECT count(*) FROM pacer_consents WHERE member = \(member.key)")
    guard count < Self.mostPerMember else {
      throw Failure.input("a member can have \(Self.mostPerMember.counting("consent")) at most")
    }
    try record(document.text, version: version.text, of: member.key, by: .member)
  }

  func record(_ document: String, version: String, of member: MemberKey, by giver: Giver) throws {
    let added: Int = try db.run(
      """
      INSERT OR IGNORE INTO pacer_consents (member, document, version, given_by, at)
      VALUES (\(member), \(document), \(version), \(giver), \(now))
      """)
    guard added > 0 else { return }
    try db.events.record(
      "consent.recorded", member: member,
      ["document": document, "version": version, "given_by": giver.rawValue])
  }

  package func report(on key: MemberKey) throws -> JSON {
    [
      "status": try scope.members.get(key).status,
      "age": try db.record(
        "SELECT birth_date, region, guardian_email, of_age_at FROM pacer_ages WHERE member = \(key)"
      ),
      "consents": try db.records(
        """
        SELECT document, version, given_by, at FROM pacer_consents
        WHERE member = \(key) ORDER BY rowid
        """),
    ]
  }

  /// The name or version of a document.
  package struct Label: Parsable, Sendable {
    let text: String

    package init(parsing text: String) throws {
      self.text = text.trimmed
      guard (1...64).contains(self.text.count), self.text == self.text.printable else {
        throw Failure.input(
          "\(text.quoted) does not fit", remedy: "Use 1 to 64 printable characters.")
      }
    }
  }
}

extension Scope {
  package var consents: Consents { Consents(scope: self) }
}
