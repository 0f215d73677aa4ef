import PacerTime

/// The last `count` items between `start` and `end`, given those `since` any time. It looks back
/// from the end, so a year's outage of a job that runs every second costs no more than a minute's.
func lookBack<Item>(
  from end: Instant, to start: Instant, for count: Int, since: (Instant) -> [Item]
) -> [Item] {
  var window: Span = .seconds(1)
  while true {
    let from: Instant = max(start, end - window)
    let found: [Item] = since(from)
    if found.count >= count || from == start { return found.suffix(count) }
    window = window * 2
  }
}
