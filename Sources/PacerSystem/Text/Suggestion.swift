extension Failure {
  /// Whether it is about text that comes close to a known name.
  package var isNearMiss: Bool { remedy?.hasPrefix("Did you mean") == true }

  /// Says that `name` is no known `noun`, and offers the nearest known name or else the list.
  package static func unknown(_ noun: String, _ name: String, among known: [String]) -> Failure {
    let cause: String = "unknown \(noun) \(name.quoted)"
    if let nearest = nearestName(to: name, among: known) {
      return .input(cause, remedy: "Did you mean '\(nearest)'?")
    }
    let isListable: Bool = (1...40).contains(known.count)
    let list: String = known.joined(separator: ", ")
    return .input(cause, remedy: isListable ? "Choose from: \(list)." : nil)
  }
}

/// The known name that `name` is most likely a slip or an abbreviation for.
package func nearestName(to name: String, among known: [String]) -> String? {
  let typed: [UInt8] = name.prefix(80).folded.bytes
  guard !typed.isEmpty else { return nil }
  let scored: [(name: String, edits: Int)] = known.map { ($0, edits(typed, $0.folded.bytes)) }
  if let best = scored.min(by: { $0.edits < $1.edits }), best.edits <= max(1, typed.count / 3) {
    return best.name
  }
  return typed.count < 3 ? nil : known.first { $0.folded.contains(String(utf8: typed)) }
}

/// Edit distance in which swapping two neighbours counts as one slip.
private func edits(_ left: [UInt8], _ right: [UInt8]) -> Int {
  var rows: [[Int]] = [Array(0...right.count)]
  for (row, leftByte) in left.enumerated() {
    var costs: [Int] = [row + 1]
    for (column, rightByte) in right.enumerated() {
      let replace: Int = rows[row][column] + (leftByte == rightByte ? 0 : 1)
      var cost: Int = min(replace, rows[row][column + 1] + 1, costs[column] + 1)
      if row > 0, column > 0, leftByte == right[column - 1], left[row - 1] == rightByte {
        cost = min(cost, rows[row - 1][column - 1] + 1)
      }
      costs.append(cost)
    }
    rows.append(costs)
  }
  return rows[left.count][right.count]
}
