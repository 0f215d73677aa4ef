import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

/// Each rule file, tried against the store.
struct RuleChecks {
  private(set) var surveys: [RuleSurvey] = []
  /// What a rule names and the store lacks.
  private(set) var faults: [Failure] = []
  private(set) var warnings: [String] = []

  private static let samples: Table<RuleSurvey.Sample> = .init([
    "row": \.row, "value": \.value, "read as": \.readAs, "due": \.dueAt, "note": \.note,
  ])

  /// Without `now`, it goes by the store's clock.
  init(of catalog: JobCatalog, at location: StoreLocation, now: Instant?) throws {
    guard catalog.jobs.contains(where: { $0.rule != nil }) else { return }
    let store: Store
    do {
      store = try location.open()
    } catch {
      warnings = ["no rule was checked against its table: \(error)"]
      return
    }
    for job in catalog.jobs {
      guard let rule = job.rule else { continue }
      do {
        let survey = try RuleSurvey(of: rule, in: catalog, on: store, at: now ?? store.read(\.now))
        surveys.append(survey)
        warnings += survey.warnings.map { "\(rule.job): \($0)" }
      } catch let failure as Failure where failure.kind == .input {
        if job.isEnabled { faults.append(failure) } else { warnings.append(failure.description) }
      }
    }
  }

  /// A paragraph for each rule.
  var text: String {
    surveys.map { survey in
      let lines: [String] = [
        "\(survey.job): \(survey.when), it \(survey.does).".printable,
        "  \(survey.armed.counting("row")) armed, \(survey.dueNow.grouped) due now. "
          + "Backfill=yes would fire \(survey.backfill.grouped) now.",
      ]
      let table: [String] = Self.samples.render(survey.samples).split(separator: "\n").map {
        "  \($0)"
      }
      return (lines + table).joined(separator: "\n") + "\n\n"
    }.joined()
  }
}
