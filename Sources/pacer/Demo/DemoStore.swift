import PacerDelivery
import PacerStore
import PacerSystem
import PacerTime

enum DemoStore {
  /// An empty sandbox, labelled as a demo, with its clock at the story's start.
  static func create(at path: String, provider: any Provider & Sendable) throws -> Session {
    var configuration: Configuration = try Configuration(Settings([]))
    configuration.location = StoreLocation(path: path)
    try removeEarlierDemo(at: configuration.location)
    let store: Store = try configuration.location.initialise(sandbox: true).store
    try store.write { try $0.set(.isDemo, to: true) }
    try store.moveClock(to: Instant(parsing: Story.start))
    return try Session(configuration, store: store, provider: provider)
  }

  private static func removeEarlierDemo(at location: StoreLocation) throws {
    guard Files.exists(location.path) else { return }
    guard try location.isDemo() else {
      throw Failure.input(
        "\(location.path) exists and is not a demo store", remedy: "Give --db a new path.")
    }
    try location.whileAlone {
      for path in ["-mail", DemoReset.seedSuffix, "-wal", "-shm", ""].map(location.sidecar) {
        try Files.remove(path)
      }
    }
  }
}
