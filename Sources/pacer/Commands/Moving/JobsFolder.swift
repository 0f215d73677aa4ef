import PacerDelivery
import PacerEngine
import PacerSystem

/// The admin's folder, as a place for imported jobs.
struct JobsFolder {
  private let folder: String
  private let delivery: Delivery
  /// By name, the text of each job's file. A built-in job has none.
  private var texts: [String: String] = [:]
  /// The names that this import has used. Two lines that are alike are still two jobs.
  private var used: Set<String> = []
  /// The store, if a file is to be readable only by its group, since its source was not public.
  private let privateTo: Files.Status?

  init(under configuration: Configuration, forJobsFrom source: String) throws {
    guard let folder = configuration.files.folder else {
      throw Failure.input("there is no jobs folder", remedy: "Give --jobs, or set [Store] Jobs.")
    }
    self.folder = folder
    let product = try Product(configuration, key: .random(), isSandbox: false)
    delivery = product.delivery
    for job in product.catalog.jobs { texts[job.name.rawValue.lowercased()] = "" }
    for (path, text) in configuration.files.all where path.hasSuffix(JobSource.suffix) {
      texts[Files.stem(of: path, ending: JobSource.suffix).lowercased()] = text
    }
    let isPublic: Bool = (Files.status(of: source)?.permissions ?? 0) & 0o004 != 0
    privateTo = isPublic ? nil : Files.status(of: configuration.location.path)
  }

  func path(of job: JobName) -> String { "\(folder)/\(job)\(JobSource.suffix)" }

  /// What the engine cannot check by itself.
  func objection(to job: ForeignJob) -> String? {
    if let earlier = earlierJob(where: { $0.hasPrefix(job.markOfOrigin) }) {
      return "\(earlier) was imported from this with other variables or settings. To replace it, "
        + "remove its file, or to have both, its import mark. Then import again."
    }
    guard
      case .failure(let error) = Result(catching: { try job.recipients.forEach(delivery.check) })
    else { return nil }
    return "MAILTO: \(error)"
  }

  /// The job that an earlier import has made of it. Ask for all jobs before adding any.
  mutating func recognise(_ job: ForeignJob) -> JobName? {
    guard let name = earlierJob(where: { $0.hasPrefix(job.mark) }) else { return nil }
    used.insert(name)
    return JobName(rawValue: name)
  }

  /// A job of another origin that may be this one at its old time.
  func likeness(to job: ForeignJob) -> String? {
    earlierJob { $0 == job.commandLine }.map {
      "\($0) has the same command. If this replaces that, remove its file."
    }
  }

  mutating func add(_ job: ForeignJob, isDry: Bool) throws -> JobName {
    let text: String = job.text
    let words: [Substring] = job.stem.lowercased().split {
      !$0.isASCII || !($0.isLetter || $0.isNumber || $0 == "_")
    }
    // A name of digits alone would be taken for a run's id.
    let joined = String(words.joined(separator: "-").prefix(56))
    let stem: String = joined.contains(where: \.isLetter) ? joined : "job" + joined
    var (name, number): (String, Int) = (stem, 1)
    while texts[name] != nil || Files.isTaken(path(of: JobName(rawValue: name))) {
      number += 1
      name = "\(stem)-\(number)"
    }
    texts[name] = text
    used.insert(name)
    if !isDry { try write(text, to: path(of: JobName(rawValue: name))) }
    return JobName(rawValue: name)
  }

  private func earlierJob(where isLine: (Substring) -> Bool) -> String? {
    texts.filter { name, text in
      !used.contains(name) && text.split(whereSeparator: \.isNewline).contains(where: isLine)
    }.keys.min()
  }

  /// It stays its writer's, since whoever may change a job file can run commands as Pacer.
  private func write(_ text: String, to path: String) throws {
    try Files.write(text.bytes, to: path, mode: 0o640)
    guard let privateTo else { return try Files.setPermissions(0o644, of: path) }
    try Files.share(path, withGroupOf: privateTo)
  }
}
