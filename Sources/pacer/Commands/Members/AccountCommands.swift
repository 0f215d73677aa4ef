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

struct SuspendMemberCommand: Command {
  let manual: Manual = .init(
    name: "members suspend", operands: ["MEMBER"],
    summary: "Sign a member out, and keep them out",
    details: """
      They are told of it, though not the reason, and get no other messages but those about
      security. Their subscription and booked calls go on.
      """,
    options: [.reason], examples: ["pacer members suspend layla --reason 'Chargeback'"])

  func run(_ call: Call) throws {
    let reason: String = try call.arguments.required(.reason)
    try call.showProfile { try $0.accounts.suspend($1, because: reason, by: call.actor) }
  }
}

struct UnsuspendMemberCommand: Command {
  let manual: Manual = .init(
    name: "members unsuspend", operands: ["MEMBER"], summary: "Lift a member's suspension",
    examples: ["pacer members unsuspend layla"])

  func run(_ call: Call) throws {
    try call.showProfile { try $0.accounts.liftSuspension(of: $1, by: call.actor) }
  }
}

extension Call {
  fileprivate func showProfile(after change: (Scope, MemberKey) throws -> Void) throws {
    let runtime: Runtime = try open()
    let member: MemberKey = try runtime.member(operands[0], changing: true)
    try show(
      details: runtime.write { scope in
        try change(scope, member)
        return try scope.members.profile(of: scope.members.get(member))
      })
  }
}
