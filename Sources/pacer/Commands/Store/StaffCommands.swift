import PacerDelivery
import PacerFitness
import PacerMembers
import PacerSystem

struct ListStaffCommand: Command {
  let manual: Manual

  private static let table: Table<ListedKey> = .init(
    ["name": \.name, "email": \.email, "role": \.role, "password made": \.createdAt],
    whenEmpty: "No staff. Add someone with 'pacer staff add NAME EMAIL'.")

  init(name: String) {
    manual = Manual(
      name: name, summary: "List the staff who sign in to the console", examples: ["pacer \(name)"])
  }

  func run(_ call: Call) throws {
    try call.show(call.open().read { try $0.staff.list() }, as: Self.table)
  }
}

struct AddStaffCommand: Command {
  private static let role: Option = .init("role", "ROLE", help: "support (the default) or admin")

  let manual: Manual = .init(
    name: "staff add", operands: ["NAME", "EMAIL"],
    summary: "Let someone who is not a member into the console, and print their password once",
    details: "The audit log shows what they do under NAME.", options: [role],
    examples: ["pacer staff add Dana dana@example.com"])

  func run(_ call: Call) throws {
    let (name, email): (String, EmailAddress) = (
      call.operands[0], try EmailAddress(parsing: call.operands[1])
    )
    let role: APIKey.Role = try call.arguments.value(Self.role) ?? .support
    try call.show(
      password: call.open().write {
        try $0.staff.add(name, email: email, role: role, by: call.actor)
      })
  }
}

struct StaffPasswordCommand: Command {
  let manual: Manual = .init(
    name: "staff password", operands: ["NAME"],
    summary: "Sign one of the staff out, and print their new password once",
    examples: ["pacer staff password Dana"])

  func run(_ call: Call) throws {
    try call.show(
      password: call.open().write {
        try $0.staff.renewPassword(of: call.operands[0], by: call.actor)
      })
  }
}

struct RemoveStaffCommand: Command {
  let manual: Manual = .init(
    name: "staff remove", operands: ["NAME"], summary: "Shut one of the staff out, at once",
    examples: ["pacer staff remove Dana"])

  func run(_ call: Call) throws {
    let name: String = call.operands[0]
    try call.open().write { try $0.staff.remove(name, by: call.actor) }
    try call.show(["name": name, "removed": true] as JSON, orText: "\(name.quoted) is removed.")
  }
}

extension Call {
  fileprivate func show(password: Secret) throws {
    try show(
      ["name": operands[0], "password": password.revealed] as JSON, orText: password.revealed)
    if !wantsJSON { Output.note("Hand this password over now. Only its hash is stored.") }
  }
}
