import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

struct PreferencesCommand: Command {
  private static let addToken: Option = .init("add-push-token", "TOKEN", help: "Register a device")
  private static let dropToken: Option = .init("remove-push-token", "TOKEN", help: "Forget one")

  let manual: Manual = .init(
    name: "members preferences", operands: ["MEMBER", "[KIND=CHOICE...]"],
    summary: "Show or change how and when a member gets messages",
    details: """
      KIND is a kind of message, or 'all'. CHOICE is auto, off, email, sms, whatsapp or push.
      quiet_hours takes two local times, or off. Security messages ignore all of these.
      """,
    options: [addToken, dropToken],
    examples: ["pacer members preferences layla plan-refreshed=off quiet_hours=23:00-07:00"])

  func run(_ call: Call) throws {
    let changes: JSON = try call.assignments(after: 1)
    let added: PushToken? = try call.arguments.value(Self.addToken)
    let dropped: PushToken? = try call.arguments.value(Self.dropToken)
    let runtime: Runtime = try call.open()
    let key: MemberKey = try runtime.member(
      call.operands[0], changing: !changes.fields.isEmpty || added != nil || dropped != nil)
    let report: JSON = try runtime.write { scope in
      let member: SettledMember = try scope.settled(key)
      let before: JSON = try scope.preferences.report(on: member).json
      try scope.preferences.update(key, with: changes)
      if let added { try scope.pushTokens.add(added, for: key) }
      if let dropped { try scope.pushTokens.remove(dropped, of: key) }
      let after: JSON = try scope.preferences.report(on: member).json
      if after != before {
        try scope.db.audit.record(
          "preferences.edit", on: "preferences", by: call.actor, about: key, before: before,
          after: after)
      }
      return after.merging(["devices": try scope.pushTokens.all(of: key).count])
    }
    try call.show(details: report)
  }
}
