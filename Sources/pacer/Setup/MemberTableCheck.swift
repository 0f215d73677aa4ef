import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem

/// `[Members] Table=`, tried against the store.
struct MemberTableCheck {
  private(set) var survey: TableSurvey?
  private(set) var faults: [Failure] = []
  private(set) var warnings: [String] = []

  init(of fitness: Fitness, at location: StoreLocation) throws {
    guard fitness.settings.followsTable else { return }
    let store: Store
    do {
      store = try location.open()
    } catch {
      warnings = ["the table of members was not checked: \(error)"]
      return
    }
    do {
      survey = try store.read { try fitness.scope($0).memberTable.survey() }
      if let survey { warnings = survey.warnings.map { "\(survey.map.table): \($0)" } }
    } catch let failure as Failure where failure.kind == .input {
      faults = [failure]
    }
  }

  var text: String {
    guard let map = survey?.map else { return "" }
    let sources: [String] = map.sources.map { "\($0.field)=\($0.columns.joined(separator: "+"))" }
    return "Members follow \(map.table): id=\(map.key), \(sources.joined(separator: ", "))."
      .printable + "\n\n"
  }
}
