import PacerDelivery
import PacerMembers
import PacerSystem

/// Tells a list's header from the titles above it, and from its rows.
struct HeaderSearch {
  private let choices: ColumnChoices
  private let features: FeatureSet
  /// For each width of line, the most cells that one has had filled.
  private var fullest: [Int: Int] = [:]

  init(choices: ColumnChoices, among features: FeatureSet) {
    self.choices = choices
    self.features = features
  }

  /// Call with each line in turn. A row may hold a word such as `Mobile`, but it also holds data,
  /// or else is emptier than the line that heads it.
  mutating func isHeader(_ cells: [String]) -> Bool {
    let filled: Int = cells.count { !$0.isEmpty }
    let earlier: Int = fullest[cells.count, default: 0]
    fullest[cells.count] = max(earlier, filled)
    guard filled >= earlier, !cells.contains(where: Self.isData) else { return false }
    let isChosen: Bool = choices.named.contains { choice in
      cells.contains { $0.looselyFolded == choice.header.looselyFolded }
    }
    let fields: [MemberField] = cells.compactMap { ColumnMap.field(titled: $0, among: features) }
    // A title may have a label, as in `Phone:`.
    let isLabelled: Bool = cells.contains { $0.last == ":" }
    let namesIdentifier: Bool = fields.contains(where: ColumnMap.identifiers.contains)
    return isChosen || fields.count > 1 || (namesIdentifier && !isLabelled && filled > earlier)
  }

  private static func isData(_ cell: String) -> Bool {
    let digits: Int = cell.count(where: \.isNumber)
    // A form's question may quote an address, but is not one.
    return (try? EmailAddress(parsing: cell)) != nil || digits >= 7 && digits * 2 > cell.count
  }
}
