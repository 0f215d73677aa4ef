import PacerSystem

extension Parameter {
  /// For every list that can grow.
  static let paging: [Parameter] = [
    .integer("limit", in: 1...1000, "How many items to return; 100 by default"),
    .text("cursor", "The next_cursor of the page before"),
  ]
}

extension Exchange {
  /// One page as `{items, next_cursor}`. The cursor is the last item's `id`, and null at the end.
  func page<Cursor: Parsable>(_ fetch: (_ cursor: Cursor?, _ limit: Int) throws -> [JSON]) throws
    -> JSON
  {
    let limit: Int = try value("limit") ?? 100
    let items: [JSON] = try fetch(value("cursor"), limit)
    return ["items": items, "next_cursor": items.count < limit ? nil : items.last?["id"].plainText]
  }
}
