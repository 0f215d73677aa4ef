import PacerDelivery
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

enum DemoStore {
  private static let jobsSuffix: String = "-demo-jobs"

  /// Nil unless the store is a demo's.
  static func jobsFolder(of location: StoreLocation) -> String? {
    Files.exists(location.sidecar(jobsSuffix)) ? location.sidecar(jobsSuffix) : nil
  }

  /// An empty sandbox, labelled as a demo, with its clock at the story's start.
  /// The shop's files go into a folder beside it, with `jobs`, which are by their name.
  static func create(
    at path: String, jobs: [String: String] = [:], provider: any Provider & Sendable
  )
    throws -> Runtime
  {
    let location = StoreLocation(
      path: path, migrations: FeatureSet.fitness.migrations)
    try removeEarlierDemo(at: location)
    var arguments = Arguments()
    arguments.values[Option.jobs.name] = [try write(jobs, beside: location)]
    arguments.values[Option.database.name] = [path]
    let configuration = try Configuration(Settings([]), arguments: arguments)
    let store: Store = try configuration.location.initialise(sandbox: true).store
    try store.write { db in
      try db.set(.isDemo, to: true)
      try db.run(Shop.table)
    }
    try store.moveClock(to: Instant(parsing: Story.start))
    try configuration.keyFile(of: store).establish(isNewStore: true)
    return try Runtime(configuration, store: store, provider: provider)
  }

  private static func write(_ jobs: [String: String], beside location: StoreLocation) throws
    -> String
  {
    let folder: String = location.sidecar(jobsSuffix)
    try Files.makeFolder(folder)
    for (name, text) in jobs { try Files.write(text.bytes, to: "\(folder)/\(name).job") }
    for (name, text) in Shop.files { try Files.write(text.bytes, to: "\(folder)/\(name)") }
    return folder
  }

  private static func removeEarlierDemo(at location: StoreLocation) throws {
    guard Files.exists(location.path) else { return }
    guard try location.isDemo() else {
      throw Failure.input(
        "\(location.path) exists and is not a demo store", remedy: "Give --db a new path.")
    }
    try location.whileAlone {
      for path in ["-mail", jobsSuffix, DemoReset.seedSuffix, "-wal", "-shm", ""].map(
        location.sidecar)
      {
        try Files.remove(path)
      }
    }
  }
}
