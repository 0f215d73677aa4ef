import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

extension Feature {
  /// Keeps a restore from undoing a deletion or a revocation.
  static let recovery: Feature = .init("Recovery")
}

/// What a restore changes in the restored copy, so that deletions, revocations and opt-outs made
/// since the backup still hold.
package struct Recovery: Record {
  package struct Counts: Record {
    package let credentialsVoided: Int
    package let deletionsRepeated: Int
    package let revocationsKept: Int
  }

  @Inline package var counts: Counts
  /// The keys that still work. These and `admins` are who can act for others after the restore.
  package let liveKeys: [ListedKey]
  package let admins: [MemberID]
  package let messages: PossibleDuplicates
  package var warnings: [String]

  package init(
    in scope: Scope, replacing replaced: ReplacedStore, by actor: Actor, keepsCredentials: Bool,
    isPacerOnly: Bool = false
  ) throws {
    var warnings: [String] =
      isPacerOnly ? [] : ["The app's own tables went back to the time of the backup too."]
    let deletions: [Deletion]? = try replaced.read(Deletion.all)
    if deletions == nil {
      warnings.append(
        "The old store cannot say who was deleted since the backup (\(replaced.obstacle)). "
          + "Delete them again with 'pacer members delete'.")
    }
    let revocations: Revocations? = try Revocations(
      in: replaced, since: scope.db, withCredentials: keepsCredentials)
    if revocations == nil {
      warnings.append(
        "The old store cannot say what was revoked since the backup (\(replaced.obstacle)). "
          + "Passwords went back, so check the keys and admins above.")
    }
    let voided: Int = try scope.accounts.voidEveryonesCredentials()
    let revoked: Int = try revocations?.apply(in: scope) ?? 0
    let deleted: Int = try scope.privacy.reapply(deletions ?? [], by: actor)
    if isPacerOnly { try scope.knownRows.carryDepartures(from: replaced) }
    try scope.db.set(.hasUnlistedMail, to: true)
    try BackupJob.closeOwnRun(in: scope.db)
    liveKeys = try scope.keys.list().filter { $0.revokedAt == nil }
    admins = try scope.members.admins().map(\.id)
    messages = try PossibleDuplicates(in: scope.db, replacing: replaced)
    self.warnings = warnings
    counts = Counts(credentialsVoided: voided, deletionsRepeated: deleted, revocationsKept: revoked)
  }
}
