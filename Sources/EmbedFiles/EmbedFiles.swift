import Foundation
import PackagePlugin

/// Compiles each `Files` folder of a module (for the executable, `jobs`) into `EmbeddedFiles`.
/// SwiftPM's own `.embedInCode` takes 25 times as long to compile as these string literals.
@main
struct EmbedFiles: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: Target) throws -> [Command] {
    let root: URL = context.package.directoryURL
    let isExecutable: Bool = target.name == "pacer"
    let folder: URL = root.appending(path: isExecutable ? "jobs" : "Sources/\(target.name)")
    let script: URL = root.appending(path: "Sources/EmbedFiles/embed.sh")
    let output: URL = context.pluginWorkDirectoryURL.appending(path: "EmbeddedFiles.swift")
    // Folders are inputs too: adding a file changes its folder's time.
    let contents: [URL] = try FileManager.default.subpathsOfDirectory(atPath: folder.path)
      .filter { isExecutable || $0.split(separator: "/").contains("Files") }
      .sorted().map { folder.appending(path: $0) }
    return [
      .buildCommand(
        displayName: "Embedding the files of \(target.name)",
        executable: URL(filePath: "/bin/sh"),
        arguments: [script.path, output.path, folder.path, isExecutable ? "." : "Files"],
        inputFiles: [script, folder] + contents,
        outputFiles: [output])
    ]
  }
}
