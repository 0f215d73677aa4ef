import PacerDelivery
import PacerSystem

struct ListKindsCommand: Command {
  let manual: Manual = .init(
    name: "outbox kinds", summary: "List the kinds of message, with their languages and values",
    examples: ["pacer outbox kinds"])

  private static let table: Table<MessageTexts.Entry> = .init(
    ["kind": \.kind, "languages": \.languages, "values": \.values], whenEmpty: "There are no texts."
  )

  func run(_ call: Call) throws {
    try call.show(call.open().product.delivery.texts.catalogue(), as: Self.table)
  }
}
