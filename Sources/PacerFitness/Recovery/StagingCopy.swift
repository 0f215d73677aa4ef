import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// Cuts a copy of a live store loose from it.
package struct StagingCopy: Operations {
  package let scope: Scope

  package init(in scope: Scope) { self.scope = scope }

  /// Nothing that opens the live store opens the copy, and nothing that was waiting goes out twice.
  package func detach(by actor: Actor) throws {
    try db.runs.endLeasesOfCopy()
    try scope.outbox.endLeasesOfCopy(in: db)
    try scope.outbox.dropWaiting(for: nil, because: "the store was copied", in: db)
    try Webhooks.skipToLatest(in: db)
    _ = try scope.accounts.voidEveryonesCredentials()
    for key in try scope.keys.list() where key.revokedAt == nil {
      try scope.keys.revoke(key.name, by: actor)
    }
    // The copy may be compacted, which renumbers rows. Each is set aside again if it is still bad.
    try db.setAside.release()
  }
}
