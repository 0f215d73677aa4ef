// swift-tools-version: 6.0
import PackageDescription

/// A module whose `Files` folder is compiled in.
func targetWithFiles(_ name: String, dependencies: [Target.Dependency]) -> Target {
  .target(name: name, dependencies: dependencies, exclude: ["Files"], plugins: ["EmbedFiles"])
}

// Imports point down this list only.
let package: Package = Package(
  name: "pacer",
  products: [.executable(name: "pacer", targets: ["pacer"])],
  targets: [
    .executableTarget(name: "pacer", dependencies: ["PacerAPI"], plugins: ["EmbedFiles"]),
    targetWithFiles("PacerAPI", dependencies: ["PacerFitness", "PacerHTTP"]),
    targetWithFiles("PacerFitness", dependencies: ["PacerDelivery"]),
    targetWithFiles("PacerDelivery", dependencies: ["PacerEngine"]),
    .target(name: "PacerEngine", dependencies: ["PacerStore"]),
    .target(name: "PacerHTTP", dependencies: ["PacerTime"]),
    targetWithFiles("PacerStore", dependencies: ["PacerTime", "CSQLite"]),
    .target(name: "PacerTime", dependencies: ["PacerSystem"]),
    .target(name: "PacerSystem", dependencies: ["CLinux", "CCrypto", "CCurl"]),

    .systemLibrary(name: "CLinux"),
    .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
    .systemLibrary(name: "CCurl", providers: [.apt(["libcurl4-openssl-dev"])]),
    .systemLibrary(name: "CCrypto", providers: [.apt(["libssl-dev", "libcrypt-dev"])]),
    .plugin(
      name: "EmbedFiles", capability: .buildTool(), path: "Sources/EmbedFiles",
      exclude: ["embed.sh"]),

    .testTarget(name: "PacerDeliveryTests", dependencies: ["PacerDelivery"]),
    .testTarget(name: "PacerFitnessTests", dependencies: ["PacerFitness"]),
    .testTarget(name: "PacerTimeTests", dependencies: ["PacerTime"], exclude: ["Vectors"]),
    .testTarget(name: "PacerSystemTests", dependencies: ["PacerSystem"]),
  ]
)
