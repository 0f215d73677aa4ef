import PacerStore
import PacerSystem

struct RotateKeyCommand: Command {
  let manual: Manual = .init(
    name: "store-key rotate",
    summary: "Replace the key that seals links and codes",
    details: """
      It writes a new key file, and seals the messages that wait again. Links that were mailed go on
      working, and a running daemon takes up the new key by itself.
      """,
    examples: ["pacer store-key rotate"])

  func run(_ call: Call) throws {
    let runtime: Runtime = try call.open()
    let path: String = runtime.configuration.keyPath
    let resealed: Int = try runtime.configuration.keyFile(of: runtime.store).rotate(by: call.actor)
    try call.show(
      ["key_file": path, "messages_resealed": resealed] as JSON,
      orText: """
        \(path) has a new key, and \(resealed.counting("waiting message")) sealed with it.
        Renew your copy of that file. If you have URL= jobs without a Secret=, give their receivers
        the new 'pacer jobs secret'; the old one works until the next rotation.
        """)
  }
}
