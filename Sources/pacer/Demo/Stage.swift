import PacerDelivery
import PacerEngine
import PacerFitness
import PacerSystem
import PacerTime

/// What the demo's people can do, through the same operations as any other caller.
struct Stage {
  let session: Session

  func add(_ fields: JSON) throws {
    try session.write { try $0.members.create(MemberFields(json: fields)) }
  }

  func act(as id: MemberID, _ action: (Scope, MemberKey) throws -> Any) throws {
    try session.write { try action($0, $0.members.key(of: id)) }
  }

  func message(_ coach: MemberID, from id: MemberID, times: Int) throws {
    try act(as: id) { scope, member in
      for _ in 0..<times { _ = try scope.quotas.use(.message, by: member) }
      return try scope.ratings.noteChat(of: member, with: scope.members.key(of: coach))
    }
  }

  func workOut(_ ids: MemberID...) throws {
    for id in ids {
      try act(as: id) { try $0.plans.logWorkout(by: $1, at: $0.db.now, id: "\($0.db.now)") }
    }
  }

  func mistypePassword(of email: String, times: Int) throws {
    for _ in 0..<times {
      do {
        _ = try session.fitness.signIn(
          EmailAddress(parsing: email), password: Secret("not this one"), in: session.store)
      } catch let refusal as Refusal where refusal.code == "invalid_credentials" {
        continue
      }
    }
  }
}
