import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem
import PacerTime

/// What the demo's people can do, through the same operations as any other caller.
struct Stage {
  let runtime: Runtime

  func add(_ fields: JSON) throws {
    try runtime.write { try $0.members.create(MemberFields(json: fields, among: .fitness)) }
  }

  func act(as id: MemberID, _ action: (Scope, MemberKey) throws -> Any) throws {
    try runtime.write { try action($0, $0.members.key(of: id)) }
  }

  func message(_ coach: MemberID, from id: MemberID, times: Int) throws {
    try act(as: id) { scope, member in
      for _ in 0..<times { _ = try scope.quotas.use(.message, by: member) }
      return try scope.ratings.noteChat(of: member, with: scope.members.key(of: coach))
    }
  }

  func workOut(_ ids: MemberID...) throws {
    for id in ids {
      try act(as: id) { try $0.habits.logWorkout(by: $1, at: $0.db.now, id: "\($0.db.now)") }
    }
  }

  func mistypePassword(of email: String, times: Int) throws {
    for _ in 0..<times {
      do {
        _ = try runtime.fitness.signIn(
          EmailAddress(parsing: email), password: Secret("not this one"), in: runtime.store)
      } catch let refusal as Refusal where refusal.code == "invalid_credentials" {
        continue
      }
    }
  }
}
