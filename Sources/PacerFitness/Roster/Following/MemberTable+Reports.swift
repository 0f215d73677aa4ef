import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

/// How the settings fit the app's table of users as it is now.
package struct TableSurvey {
  package let map: TableMap
  package let warnings: [String]
  let fingerprint: String
}

extension FitnessSettings {
  package var followsTable: Bool { self[MemberTableSettings.self].wish != nil }
}

extension MemberTable {
  /// Nil if no setting names a table. Throws, naming the setting's line, if it does not suit.
  package func survey() throws -> TableSurvey? {
    try settings[MemberTableSettings.self].wish.map { try survey($0).get() }
  }

  func survey(_ wish: MemberTableSettings.Wish) throws -> Result<TableSurvey, Failure> {
    let fault: Failure
    do {
      var warnings: [String] = []
      let shape: TableShape = try TableMap.shape(of: wish.table, in: db)
      let map = try TableMap(wish, of: shape, in: scope) { warnings.append($0) }
      try requireAddresses(in: map, under: wish)
      return .success(TableSurvey(map: map, warnings: warnings, fingerprint: shape.fingerprint))
    } catch let failure as Failure where !failure.isPassing {
      fault = failure
    } catch let error as StoreError where !error.isEnvironmental {
      fault = .input(error.message.printable)
    }
    return .failure(fault.at("[Members]").at(settings[MemberTableSettings.self].place))
  }

  /// A column of addresses that was found by its name must not be lost in silence to a renaming.
  private func requireAddresses(in map: TableMap, under wish: MemberTableSettings.Wish) throws {
    guard let state = try state(), state.edition == wish.json.text else { return }
    for old in state.map.sources
    where [MemberField.email.name, MemberField.phone.name].contains(old.field)
      && !map.sources.contains(where: { $0.field == old.field })
    {
      let column: String = old.columns.first ?? ""
      throw Failure.input(
        "\(map.table.quoted) has lost the column \(column.quoted)",
        remedy:
          "Name the new one with Columns=\(old.field)=NAME, or set Ignore=\(column.printable).")
    }
  }

  /// Lets the next reconciliation delete the members whose rows the last one missed.
  package func confirmDeletions(by actor: Actor) throws {
    guard var state = try state(), case let missing = try scope.knownRows.missingCount(),
      missing > 0,
      state.phase != .findingMissing
    else {
      throw Failure.input("no deletions are held", remedy: "Run 'pacer members reconcile' first.")
    }
    (state.phase, state.lastKey) = (.deleting, .null)
    try save(state)
    try db.audit.record(
      "members.delete_missing", on: state.map.table, by: actor, after: missing.json)
  }

  package func stuckWork() throws -> [StuckWork] {
    if case .failure(let fault) = try settings[MemberTableSettings.self].wish.map(survey) {
      return [
        StuckWork(
          .memberTable, count: 1, "Members do not follow their table: \(fault.cause)",
          remedy: [fault.remedy, "They go on once the setting or the table is mended."]
            .compactMap { $0 }.joined(separator: " "))
      ]
    }
    guard let state = try state(), state.phase == nil || state.phase == .rows,
      case let missing = try scope.knownRows.missingCount(), missing > 0
    else { return [] }
    return [
      StuckWork(
        .memberTable, count: missing,
        "The deletion of \(missing.counting("member")) is held: \(state.map.table.printable) "
          + "has lost their rows",
        remedy: "Put the rows back, or run 'pacer members reconcile --delete-missing'.")
    ]
  }
}
