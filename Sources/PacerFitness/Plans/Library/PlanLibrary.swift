import PacerMembers
import PacerSystem

/// The exercises and templates that plans are made from.
struct PlanLibrary: FeatureSettings {
  typealias File = (path: String, text: String)

  /// Spares a sweep from writing out the same routines for every member.
  private(set) var routines: Memo<Routine.Recipe, Routine> = .init(capacity: 1024)
  private(set) var badFiles: [Failure] = []
  private let loaded: Lazy<Result<PlanCollection, any Error>>

  static let catalogueSuffix: String = ".exercises"
  static let templateSuffix: String = ".plan"

  /// The files that are compiled in.
  static var embeddedFiles: [File] {
    EmbeddedFiles.byFolder["Plans", default: [:]].filter { $0.key.hasPrefix("plans/") }.map {
      ($0.key, $0.value)
    }
  }

  /// `files` replace the compiled-in ones of the same name, and otherwise add to them. They are
  /// checked at once. Files with other suffixes are left alone.
  init(files: [File] = []) throws {
    let wanted: [File] = files.filter {
      [Self.catalogueSuffix, Self.templateSuffix].contains(where: $0.path.lowercased().hasSuffix)
    }
    // Most commands make no plan, so the compiled-in files alone are read on first use.
    loaded = Lazy { Result { try PlanCollection(files: wanted) } }
    if !wanted.isEmpty { _ = try collection() }
  }

  /// Does without the bad ones among `files`.
  init(_ settings: Settings, files: [File]) throws {
    do {
      self = try PlanLibrary(files: files)
    } catch let failure as Failure where !files.isEmpty {
      // Try again without the file to blame. If the failure names none of the admin's files, any of
      // them may have caused it, so all are left out.
      let rest: [File] = files.filter { !failure.isAbout($0.path) }
      self = try PlanLibrary(settings, files: rest.count < files.count ? rest : [])
      badFiles.insert(failure, at: 0)
    }
  }

  func collection() throws -> PlanCollection { try loaded.value.get() }
}
