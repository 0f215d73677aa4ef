import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct ConsentReport: Record {
  struct Age: Record {
    let birthDate: CivilDate
    let region: String?
    let guardianEmail: String?
    let ofAgeAt: Instant?
  }

  struct Consent: Record {
    let document: String
    let version: String
    let givenBy: Consents.Giver
    let at: Instant
  }

  let status: Member.Status
  let age: Age?
  let consents: [Consent]
}

/// Who agreed to which version of what, and when.
package struct Consents: Operations {
  enum Giver: String, Choice, Storable {
    case member, guardian

    static let noun: String = "giver"
  }

  package let scope: Scope

  private static let mostPerMember: Int = 1000

  /// Agreeing again keeps the first time.
  package func record(_ document: Label, version: Label, of member: SettledMember) throws {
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
    try scope.record(
      "consent.recorded", about: member,
      ["document": document, "version": version, "given_by": giver.rawValue])
  }

  package func report(on key: MemberKey) throws -> ConsentReport {
    ConsentReport(
      status: try scope.members.get(key).status,
      age: try db.record("SELECT * FROM pacer_ages WHERE member = \(key)"),
      consents: try db.records("SELECT * FROM pacer_consents WHERE member = \(key) ORDER BY rowid"))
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
