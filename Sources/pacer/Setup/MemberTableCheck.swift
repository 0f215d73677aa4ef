import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

/// `[Members] Table=`, tried against the store.
struct MemberTableCheck {
  private(set) var survey: TableSurvey?
  private(set) var faults: [Failure] = []

  /// Without a store there is no table to try.
  init(of fitness: Fitness, at location: StoreLocation) throws {
    guard case .success(let store) = Result(catching: { try location.open() }) else { return }
    do {
      survey = try store.read { try fitness.scope($0).memberTable.survey() }
    } catch let failure as Failure where failure.kind == .input {
      faults = [failure]
    }
  }

  var warnings: [String] {
    survey.map { all in all.warnings.map { "\(all.map.table): \($0)" } } ?? []
  }

  var text: String {
    guard let map = survey?.map else { return "" }
    let sources: [String] = map.sources.map { "\($0.field)=\($0.columns.joined(separator: "+"))" }
    return "Members follow \(map.table): id=\(map.key), \(sources.joined(separator: ", "))."
      .printable + "\n\n"
  }
}
