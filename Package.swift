// swift-tools-version: 6.0
import PackageDescription

let package: Package = Package(
  name: "pacer",
  targets: [
    .target(name: "PacerTime", dependencies: ["PacerSystem"]),
    .target(name: "PacerSystem", dependencies: ["CLinux"]),
    .systemLibrary(name: "CLinux"),
    .testTarget(name: "PacerTimeTests", dependencies: ["PacerTime"], exclude: ["Vectors"]),
    .testTarget(name: "PacerSystemTests", dependencies: ["PacerSystem"]),
  ]
)
