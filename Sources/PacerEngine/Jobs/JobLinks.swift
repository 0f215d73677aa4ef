import PacerSystem

/// The other jobs that a job's file names.
struct JobLinks: Sendable {
  /// The success of any of these starts it.
  private(set) var after: [JobName] = []
  /// The success of all of these starts it.
  private(set) var afterAll: [JobName] = []
  /// Its failure starts these.
  private(set) var onFailure: [JobName] = []

  init() {}

  /// A rule's runs start only at its own deadlines.
  init(_ job: SettingsSection, isRule: Bool = false) throws {
    func names(_ key: String) throws -> [JobName] {
      try job.list(key).map(JobName.init(rawValue:)).reduce(into: []) {
        if !$0.contains($1) { $0.append($1) }
      }
    }
    if !isRule { (after, afterAll) = (try names("After"), try names("AfterAll")) }
    onFailure = try names("OnFailure")
  }

  var byKey: [(key: String, jobs: [JobName])] {
    [("After", after), ("AfterAll", afterAll), ("OnFailure", onFailure)].filter { !$1.isEmpty }
  }
}
