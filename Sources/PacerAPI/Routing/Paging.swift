import PacerSystem

extension Parameter {
  /// For every list that can grow.
  static let paging: [Parameter] = [
    .integer("limit", in: 1...1000, "How many items to return; 100 by default"),
    .text("cursor", "The next_cursor of the page before"),
  ]
}

/// A list that is always short.
struct Listing<Item: JSONCodable>: Record {
  let items: [Item]

  static var schemaName: String { "\(Item.self)List" }
}

struct Paged<Item: Record>: Record {
  let items: [Item]
  /// Nil at the end.
  let nextCursor: String?

  static var schemaName: String { "\(Item.schemaName)Page" }
}

extension Exchange {
  var limit: Int { get throws { try value("limit") ?? 100 } }

  /// The next page starts after the `position` of this one's last item.
  func page<Item, Cursor: Parsable & CustomStringConvertible>(
    by position: (Item) -> Cursor, _ fetch: (_ cursor: Cursor?, _ limit: Int) throws -> [Item]
  ) throws -> Paged<Item> {
    let items: [Item] = try fetch(value("cursor"), limit)
    return Paged(
      items: items,
      nextCursor: try items.count < limit ? nil : items.last.map(position)?.description)
  }
}
