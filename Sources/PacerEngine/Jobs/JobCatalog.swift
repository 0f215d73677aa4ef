import PacerStore
import PacerSystem
import PacerTime

/// Every job there is: the built-in ones, changed or joined by an admin's files.
package struct JobCatalog: Sendable {
  /// In name order.
  package let jobs: [JobDefinition]
  /// Tells admins of a run that failed for good, in the commit that records it.
  let alert: @Sendable (Run, _ result: String, Transaction) throws -> Void

  /// `files` are `NAME.job` files. A later one overrides, key by key, an earlier one of its name.
  package init(
    builtIn: [BuiltInJob], files: [(path: String, text: String)],
    alert: @escaping @Sendable (Run, String, Transaction) throws -> Void = { _, _, _ in }
  ) throws {
    var byName: [JobName: JobFile] = [:]
    for (path, text) in files {
      var file: JobFile = try JobFile(path: path, text: text)
      if let base = byName[file.name] { file.inherit(from: base) }
      byName[file.name] = file
    }
    if let orphan = builtIn.first(where: { byName[$0.name] == nil }) {
      throw Failure.work("the built-in job \(orphan.name) has no job file")
    }
    jobs = try byName.values.sorted { $0.name < $1.name }.map { file in
      try file.definition(builtIn: builtIn.first { $0.name == file.name }?.work)
    }
    self.alert = alert
  }

  package func job(named name: String) throws -> JobDefinition {
    guard let job = jobs.first(where: { $0.name.rawValue == name }) else {
      throw Failure.unknown("job", name, among: jobs.map(\.name.rawValue))
    }
    return job
  }

  package func scheduler(at workplace: Workplace) throws -> Scheduler {
    Scheduler(try jobs.filter(\.isEnabled).map { try activity($0, at: workplace) }, at: workplace)
  }

  package func activity(_ job: JobDefinition, at workplace: Workplace) throws -> any Activity {
    switch job.work {
    case .deadlines(let deadlines): Sweep(deadlines, at: workplace)
    case .activity(let make): try make(workplace)
    case .action(let action): Runner(action, queue: queue(of: job), at: workplace)
    }
  }

  package func queue(of job: JobDefinition) -> RunQueue { RunQueue(job: job, catalog: self) }
}
