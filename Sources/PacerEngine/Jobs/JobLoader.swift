import PacerStore
import PacerSystem

/// Reads job files into definitions. A bad file stops only its own job.
struct JobLoader {
  private(set) var jobs: [JobName: JobDefinition] = [:]
  /// One for each file that was set aside.
  private(set) var faults: [Failure] = []
  private var files: [JobName: JobFile] = [:]
  private let builtIn: [BuiltInJob]

  /// A later source overrides, key by key, an earlier one of its name.
  init(_ sources: [JobSource], builtIn: [BuiltInJob], services: JobServices) throws {
    self.builtIn = builtIn
    var originals: [JobName: JobFile] = [:]
    for source in sources {
      do {
        var file = try JobFile(source)
        if let base = files[file.name] {
          file.inherit(from: base)
        } else {
          originals[file.name] = file
        }
        files[file.name] = file
      } catch let failure as Failure {
        faults.append(failure)
      }
    }
    if let orphan = builtIn.first(where: { files[$0.name] == nil }) {
      throw Failure.work("the built-in job \(orphan.name) has no job file")
    }
    for (name, file) in files.sorted(by: { $0.key < $1.key }) {
      do {
        jobs[name] = try file.definition(among: builtIn, in: services)
      } catch let failure as Failure {
        setAside(file, because: failure)
        // The bad file may have been meant to disable the job, so the job stays set aside. But if
        // requests do its work anyway, stopping it gains nothing: use the built-in definition.
        guard jobs[name]?.work.holdsAnyway == true else { continue }
        jobs[name] = try originals[name]?.definition(among: builtIn, in: services)
      }
    }
    try checkPredecessors()
  }

  private mutating func setAside(_ file: JobFile, because failure: Failure) {
    faults.append(failure)
    jobs[file.name] = file.placeholder(for: failure, among: builtIn)
  }

  private mutating func checkPredecessors() throws {
    for (name, file) in files.sorted(by: { $0.key < $1.key }) {
      guard let job = jobs[name], !job.after.isEmpty, job.fault == nil else { continue }
      do {
        for earlier in job.after { _ = try jobs.job(named: earlier.rawValue).requireRuns() }
        var checked: Set<JobName> = []
        try refuseCycle([name], checked: &checked)
      } catch let failure as Failure {
        setAside(file, because: failure.at(file.place(of: "After")))
      }
    }
  }

  /// Looks for a way back to the start of `path`. A job that is set aside ends every cycle.
  private func refuseCycle(_ path: [JobName], checked: inout Set<JobName>) throws {
    guard let job = path.last.flatMap({ jobs[$0] }), job.fault == nil else { return }
    for earlier in job.after {
      guard earlier != path.first else {
        let cycle: String = (path + [earlier]).map(\.rawValue).joined(separator: " after ")
        throw Failure.input("After= goes round in a cycle: \(cycle)", remedy: "Remove one link.")
      }
      if checked.insert(earlier).inserted { try refuseCycle(path + [earlier], checked: &checked) }
    }
  }
}

extension [JobName: JobDefinition] {
  func job(named name: String) throws -> JobDefinition {
    guard let job = self[JobName(rawValue: name)] else {
      throw Failure.unknown("job", name, among: keys.sorted().map(\.rawValue)).because(.missing)
    }
    return job
  }
}

extension JobDefinition {
  /// A deadline job has no runs of its own.
  func requireRuns() throws -> JobDefinition {
    guard action != nil else {
      throw Failure.input(
        "\(name) acts at each deadline, and has no runs to queue or follow",
        remedy: "Name a job with a Command, SQL or URL.")
    }
    return self
  }
}
