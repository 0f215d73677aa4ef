// swift-tools-version: 6.0
import PackageDescription

/// Imports point down this list only. PacerHTTP stands beside it, for the top two.
let layers: [String] = [
  "pacer", "PacerAPI", "PacerFitness", "PacerMembers", "PacerDelivery", "PacerEngine", "PacerStore",
  "PacerTime", "PacerSystem",
]

/// All of them are named, since SwiftPM leaves a module stale when only an indirect one changes.
func below(_ name: String) -> [Target.Dependency] {
  layers.drop { $0 != name }.dropFirst().map { .target(name: $0) }
}

/// Optimising is four fifths of a release build, so it is spent where the time of a run goes.
enum Optimisation: String {
  /// For code that touches every byte, row or instant.
  case speed = "-O"
  /// For code that mostly waits for SQLite.
  case size = "-Osize"
  /// For code that reads arguments and prints.
  case none = "-Onone"

  var settings: [SwiftSetting] { [.unsafeFlags([rawValue], .when(configuration: .release))] }
}

/// A module whose `Files` folders are compiled in.
func targetWithFiles(
  _ name: String, also others: [Target.Dependency] = [], optimisation: Optimisation = .size
) -> Target {
  .target(
    name: name, dependencies: below(name) + others, swiftSettings: optimisation.settings,
    plugins: ["EmbedFiles"])
}

func tests(of name: String, exclude: [String] = []) -> Target {
  .testTarget(
    name: name + "Tests", dependencies: [.target(name: name)] + below(name), exclude: exclude)
}

/// The properties of the parsers are driven by seeded tests or, for `make fuzz`, by libFuzzer.
func hostileInput() -> Target {
  let modules: [Target.Dependency] = below("PacerAPI") + ["PacerHTTP"]
  guard Context.environment["PACER_FUZZER"] != nil else {
    return .testTarget(
      name: "HostileInputTests", dependencies: modules, exclude: ["Fuzzer", "Inputs"])
  }
  return .executableTarget(
    name: "Fuzzer", dependencies: modules, path: "Tests/HostileInputTests",
    exclude: ["Seeded", "Inputs", "Fuzzer/run.sh"])
}

let package = Package(
  name: "pacer",
  products: [.executable(name: "pacer", targets: ["pacer"])],
  targets: [
    .executableTarget(
      name: "pacer", dependencies: below("pacer") + ["PacerHTTP"],
      swiftSettings: Optimisation.none.settings, plugins: ["EmbedFiles"]),
    targetWithFiles("PacerAPI", also: ["PacerHTTP"]),
    targetWithFiles("PacerFitness"),
    targetWithFiles("PacerMembers"),
    targetWithFiles("PacerDelivery"),
    targetWithFiles("PacerEngine"),
    .target(name: "PacerHTTP", dependencies: ["PacerTime", "PacerSystem"]),
    targetWithFiles("PacerStore", also: ["CSQLite"], optimisation: .speed),
    .target(name: "PacerTime", dependencies: ["PacerSystem"]),
    .target(name: "PacerSystem", dependencies: ["CLinux", "CCrypto", "CCurl", "CSupervisor"]),
    .target(name: "CSupervisor"),

    .systemLibrary(name: "CLinux"),
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(name: "CCurl", providers: [.apt(["libcurl4-openssl-dev"])]),
    .systemLibrary(name: "CCrypto", providers: [.apt(["libssl-dev", "libcrypt-dev"])]),
    .plugin(
      name: "EmbedFiles", capability: .buildTool(), path: "Sources/EmbedFiles",
      exclude: ["embed.sh"]),

    tests(of: "PacerDelivery"),
    tests(of: "PacerFitness"),
    tests(of: "PacerEngine"),
    tests(of: "PacerStore"),
    tests(of: "PacerTime", exclude: ["Vectors"]),
    tests(of: "PacerSystem"),
    .testTarget(
      name: "PacerSimulationTests", dependencies: below("PacerAPI") + ["CSQLite"],
      exclude: ["Scripts"]),
    hostileInput(),
  ]
)
