import PacerEngine
import PacerFitness
import PacerMembers
import PacerSystem

struct UnlockMemberCommand: Command {
  let manual: Manual = .init(
    name: "members unlock", operands: ["MEMBER"],
    summary: "End a member's lockout, and clear their count of failures",
    examples: ["pacer members unlock layla@example.com"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let member: MemberKey = try runtime.member(call.operands[0], changing: true)
    let wasLocked: Bool = try runtime.write { try $0.accounts.unlock(member, by: call.actor) }
    try call.show(
      ["was_locked": wasLocked] as JSON,
      orText: wasLocked ? "Unlocked." : "The account was not locked.")
  }
}

struct TemporaryPasswordCommand: Command {
  let manual: Manual = .init(
    name: "members temporary-password", operands: ["MEMBER"],
    summary: "Give a member a password that they must change at sign-in",
    details: """
      This is for when no link can be mailed. It replaces their password, unlocks the account and
      signs it out everywhere. The password is shown only once.
      """,
    examples: ["pacer members temporary-password layla@example.com"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    try call.show(
      details: runtime.fitness.issueTemporaryPassword(
        to: runtime.member(call.operands[0]), by: call.actor, in: runtime.store))
  }
}
