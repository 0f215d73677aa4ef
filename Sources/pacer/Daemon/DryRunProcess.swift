import PacerEngine
import PacerSystem
import PacerTime

/// A dry run for the API. It gets a process of its own, so that the daemon's metrics, log and
/// memory see nothing of work that never happened.
struct DryRunProcess {
  private let environment: [String: String]

  private static let command: String = #"exec "$SELF" run "$JOB" --dry-run --json"#
  private static let timeout: Span = .minutes(5)

  init(under configuration: Configuration) {
    let places: [String: String?] = [
      "PACER_DB": configuration.location.path, "PACER_CONFIG": configuration.path,
      "PACER_JOBS": configuration.files.folder, "SELF": "/proc/\(ProcessIdentity.current.pid)/exe",
    ]
    environment = Environment.all.merging(places.compactMapValues { $0 }) { _, own in own }
  }

  func report(on job: JobName) throws -> JSON {
    let child: ChildProcess = try ChildProcess(
      command: Self.command, environment: environment.merging(["JOB": job.rawValue]) { $1 },
      folder: nil, input: [], mergingOutput: false)
    try child.release()
    var outputs: [[UInt8]] = [[], []]
    var open: [Int] = [0, 1]
    let stopwatch: Stopwatch = Stopwatch()
    while !open.isEmpty {
      if stopwatch.elapsed > Self.timeout { child.askToStop() }
      waitUntilReadable(open.map { child.outputs[$0] }, milliseconds: 1000)
      for index in open where waitUntilReadable([child.outputs[index]], milliseconds: 0) {
        let chunk: [UInt8] = try child.outputs[index].read(upTo: 65_536)
        outputs[index] = Array((outputs[index] + chunk).suffix(1 << 20))
        if chunk.isEmpty { open.removeAll { $0 == index } }
      }
    }
    guard !outputs[0].isEmpty else {
      let cause: String = String(String(utf8: outputs[1]).split(separator: "\n").last ?? "")
      throw Failure.work("the dry run failed: \(cause)").because(.wrongState)
    }
    return try JSON(bytes: outputs[0])
  }
}
