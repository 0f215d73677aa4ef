import PacerStore
import PacerSystem
import PacerTime

/// Every job there is: the built-in ones, changed or joined by an admin's files.
package struct JobCatalog: Sendable {
  /// In name order.
  package private(set) var jobs: [JobDefinition]
  package let surroundings: JobSurroundings

  /// `files` are `NAME.job` files. A later one overrides, key by key, an earlier one of its name.
  package init(
    builtIn: [BuiltInJob], files: [(path: String, text: String)],
    surroundings: JobSurroundings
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
    jobs = try byName.values.sorted { $0.name < $1.name }.map {
      try $0.definition(among: builtIn, in: surroundings)
    }
    self.surroundings = surroundings
    var sound: Set<JobName> = []
    for job in jobs where !job.after.isEmpty {
      try locating(byName[job.name]?.place(of: "After") ?? "") {
        try checkPredecessors(of: job, path: [], sound: &sound)
      }
    }
  }

  /// The same jobs, with nothing left in them that reaches outside the store.
  package var rehearsal: JobCatalog {
    var catalog: JobCatalog = self
    for index in jobs.indices {
      if let action = jobs[index].action { catalog.jobs[index].work = .action(action.rehearsal) }
    }
    return catalog
  }

  package func job(named name: String) throws -> JobDefinition {
    guard let job = jobs.first(where: { $0.name.rawValue == name }) else {
      throw Failure.unknown("job", name, among: jobs.map(\.name.rawValue)).because(.missing)
    }
    return job
  }

  package func scheduler(at workplace: Workplace) throws -> Scheduler {
    Scheduler(
      try jobs.filter(\.isEnabled).map { try activity($0, at: workplace) }, at: workplace,
      jobs: jobs)
  }

  package func activity(_ job: JobDefinition, at workplace: Workplace) throws -> any Activity {
    switch job.work {
    case .deadlines(let inbox as InboxJob):
      InboxSweep(inbox.adding(TaskInbox(catalog: self)), at: workplace)
    case .deadlines(let deadlines): Sweep(deadlines, at: workplace)
    case .activity(let make): try make(workplace)
    case .action(let action): Runner(action, queue: queue(of: job), at: workplace)
    }
  }

  package func queue(of job: JobDefinition) -> RunQueue { RunQueue(job: job, catalog: self) }

  /// A job that has runs of its own, which a deadline job does not.
  package func queue(named name: String) throws -> RunQueue {
    let job: JobDefinition = try job(named: name)
    guard job.action != nil else {
      throw Failure.input(
        "\(name) acts at each deadline, and has no runs to queue or follow",
        remedy: "Name a job with a Command, SQL or URL.")
    }
    return queue(of: job)
  }

  private func checkPredecessors(of job: JobDefinition, path: [JobName], sound: inout Set<JobName>)
    throws
  {
    guard !sound.contains(job.name) else { return }
    guard !path.contains(job.name) else {
      let cycle: String = (path + [job.name]).map(\.rawValue).joined(separator: " after ")
      throw Failure.input("After= goes round in a cycle: \(cycle)", remedy: "Remove one link.")
    }
    for name in job.after {
      try checkPredecessors(
        of: queue(named: name.rawValue).job, path: path + [job.name], sound: &sound)
    }
    sound.insert(job.name)
  }
}
