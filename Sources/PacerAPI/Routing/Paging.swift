import PacerSystem

extension Parameter {
  /// For every list that can grow.
  static let paging: [Parameter] = [
    .integer("limit", in: 1...1000, "How many items to return; 100 by default"),
    .text("cursor", "The next_cursor of the page before"),
  ]
  /// For a list that is short, and so comes whole unless a page is asked for.
  static let slicing: [Parameter] = [
    .integer("limit", in: 1...1000, "How many items to return; all by default"), paging[1],
  ]
}

protocol Sliceable {
  func slice(for exchange: Exchange) throws -> JSON
}

/// A list that is always short.
struct Listing<Item: JSONCodable>: Record, Sliceable {
  let items: [Item]
  /// Nil at the end.
  var nextCursor: String?

  static var schemaName: String { "\(Item.self)List" }

  func slice(for exchange: Exchange) throws -> JSON {
    let start: Int = try (exchange.value("cursor") ?? 0).clamped(to: 0...items.count)
    let part: ArraySlice<Item> = items[start...].prefix(try exchange.value("limit") ?? .max)
    let next: String? = part.endIndex < items.count ? String(part.endIndex) : nil
    return Listing(items: Array(part), nextCursor: next).json
  }
}

struct Paged<Item: Record>: Record {
  let items: [Item]
  /// Nil at the end.
  let nextCursor: String?

  static var schemaName: String { "\(Item.schemaName)Page" }
}

extension Exchange {
  var limit: Int { get throws { try value("limit") ?? 100 } }

  /// For items with no key of their own: the cursor counts those that came before.
  func pageByCount<Item>(_ fetch: (_ skipping: Int, _ limit: Int) throws -> [Item]) throws
    -> Paged<Item>
  {
    let count: Int = try (value("cursor") ?? 0).clamped(to: 0...Int(Int32.max))
    let items: [Item] = try fetch(count, limit)
    return Paged(
      items: items, nextCursor: try items.count < limit ? nil : String(count + items.count))
  }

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
