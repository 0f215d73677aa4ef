import PacerSystem

/// The exercises and templates that plans are made from.
package struct PlanLibrary: Sendable {
  let routines: RoutineCache = RoutineCache()
  /// Nil unless an admin has files of their own.
  private let own: PlanShelf?

  package static let catalogueSuffix: String = ".exercises"
  package static let templateSuffix: String = ".plan"

  /// Read on first use, since most commands make no plan.
  private static let standard: Result<PlanShelf, any Error> = Result { try PlanShelf(files: []) }

  /// The files that are compiled in.
  package static var embeddedFiles: [(path: String, text: String)] {
    EmbeddedFiles.all.filter { $0.key.hasPrefix("plans/") }.map { ($0.key, $0.value) }
  }

  /// `files` replace the compiled-in ones of the same name, and otherwise add to them. They are
  /// checked at once. Files with other suffixes are left alone.
  package init(files: [(path: String, text: String)] = []) throws {
    let wanted: [(path: String, text: String)] = files.filter {
      [Self.catalogueSuffix, Self.templateSuffix].contains(where: $0.path.lowercased().hasSuffix)
    }
    own = wanted.isEmpty ? nil : try PlanShelf(files: wanted)
  }

  /// The library without the bad ones among `files`, and why each of those was set aside.
  package static func salvaging(_ files: [(path: String, text: String)]) throws -> (
    library: PlanLibrary, faults: [Failure]
  ) {
    var (files, faults): ([(path: String, text: String)], [Failure]) = (files, [])
    while true {
      do {
        return (try PlanLibrary(files: files), faults)
      } catch let failure as Failure where !files.isEmpty {
        faults.append(failure)
        // A fault that shows only in a built-in file may be the doing of any of the admin's.
        let rest: [(path: String, text: String)] = files.filter { !failure.isAbout($0.path) }
        files = rest.count < files.count ? rest : []
      }
    }
  }

  func shelf() throws -> PlanShelf { try own ?? Self.standard.get() }
}
