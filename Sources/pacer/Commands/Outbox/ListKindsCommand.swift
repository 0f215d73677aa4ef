import PacerDelivery
import PacerSystem

struct ListKindsCommand: Command {
  let manual: Manual = Manual(
    name: "outbox kinds", summary: "List the kinds of message, with their languages and values",
    examples: ["pacer outbox kinds"])

  private static let table: Table = Table(
    ["kind", "languages", "values"], whenEmpty: "There are no texts.")

  func run(_ call: Call) throws {
    try call.show(call.open().product.delivery.texts.catalogue, as: Self.table)
  }
}
