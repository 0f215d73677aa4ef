import PacerAPI
import PacerFitness
import PacerSystem

struct CreateKeyCommand: Command {
  private static let role: Option = .init(
    "role", "ROLE", help: "service (the default), support or admin")

  let manual: Manual = .init(
    name: "keys create", operands: ["NAME"],
    summary: "Make a key for the API, and print it once",
    details: """
      A service key is for the app's backend. An admin key may also use /v1/admin. A support key
      may look members up and help them, and nothing else.
      """,
    options: [role], examples: ["pacer keys create backend --role service"])

  func run(_ call: Call) throws {
    let (name, role): (String, APIKey.Role) = (
      call.operands[0], try call.arguments.value(Self.role) ?? .service
    )
    let key: Secret = try call.open().write { try $0.keys.create(name, role: role, by: call.actor) }
    try call.show(["name": name, "role": role, "key": key.revealed] as JSON, orText: key.revealed)
    if !call.wantsJSON { Output.note("Keep this key now. Only its hash is stored.") }
  }
}

struct ListKeysCommand: Command {
  let manual: Manual

  init(name: String) {
    manual = Manual(name: name, summary: "List the API's keys", examples: ["pacer \(name)"])
  }

  private static let table: Table<ListedKey> = .init(
    ["name": \.name, "role": \.role, "created": \.createdAt, "revoked": \.revokedAt],
    whenEmpty: "No keys. Make one with 'pacer keys create NAME'.")

  func run(_ call: Call) throws {
    try call.show(
      call.open().read { try $0.keys.list().filter { $0.email == nil } }, as: Self.table)
  }
}

struct RevokeKeyCommand: Command {
  let manual: Manual = .init(
    name: "keys revoke", operands: ["NAME"], summary: "Stop a key from working, at once",
    examples: ["pacer keys revoke backend"])

  func run(_ call: Call) throws {
    let name: String = call.operands[0]
    try call.open().write { try $0.keys.revoke(name, by: call.actor) }
    try call.show(
      ["name": name, "revoked": true] as JSON, orText: "The key \(name.quoted) is revoked.")
  }
}
