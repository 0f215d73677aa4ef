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
    checkLinks()
    for job in builtIn { jobs[job.name]?.isBuiltIn = true }
  }

  private mutating func setAside(_ file: JobFile, because failure: Failure) {
    faults.append(failure)
    jobs[file.name] = file.placeholder(for: failure, among: builtIn)
  }

  private mutating func checkLinks() {
    var failing: [JobName: [JobName]] = [:]
    for job in jobs.values.sorted(by: { $0.name < $1.name }) {
      for handler in job.links.onFailure { failing[handler, default: []].append(job.name) }
    }
    for (name, file) in files.sorted(by: { $0.key < $1.key }) {
      for (key, others) in jobs[name]?.links.byKey ?? [] where jobs[name]?.fault == nil {
        do {
          for other in others { _ = try jobs.job(named: other.rawValue).requireRuns() }
          var checked: Set<JobName> = []
          guard let cycle = cycle([name], onFailureOf: failing, checked: &checked) else { continue }
          throw Failure.input(
            "\(key)= goes round in a cycle: \(cycle.map(\.rawValue).joined(separator: " after "))",
            remedy: "Remove one link.")
        } catch {
          setAside(file, because: (error as? Failure ?? .input("\(error)")).at(file.place(of: key)))
        }
      }
    }
  }

  /// A way back to the start of `path`, if any. A job that is set aside ends every cycle.
  private func cycle(
    _ path: [JobName], onFailureOf failing: [JobName: [JobName]], checked: inout Set<JobName>
  ) -> [JobName]? {
    guard let job = path.last.flatMap({ jobs[$0] }), job.fault == nil else { return nil }
    for earlier in job.links.after + job.links.afterAll + failing[job.name, default: []] {
      guard earlier != path.first else { return path + [earlier] }
      guard checked.insert(earlier).inserted else { continue }
      if let found = cycle(path + [earlier], onFailureOf: failing, checked: &checked) {
        return found
      }
    }
    return nil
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
