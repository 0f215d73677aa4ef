import PacerSystem

/// What a feature reads from an admin's settings and files, once for each configuration.
package protocol FeatureSettings: Sendable {
  init(_ settings: Settings, files: [(path: String, text: String)]) throws

  /// Why each of the files that it set aside cannot be used.
  var badFiles: [Failure] { get }
}

/// The usual kind: keys of one section.
package protocol SectionSettings: FeatureSettings {
  static var section: String { get }

  init(_ section: SettingsSection) throws
}

extension SectionSettings {
  package init(_ settings: Settings, files: [(path: String, text: String)]) throws {
    try self.init(settings.section(Self.section))
  }

  package var badFiles: [Failure] { [] }
}

/// The settings of every feature, by their type.
package struct FitnessSettings: Sendable {
  package let badFiles: [Failure]
  private let byType: [ObjectIdentifier: any FeatureSettings]

  package init(
    _ settings: Settings, files: [(path: String, text: String)] = [], for features: FeatureSet
  ) throws {
    let all: [any FeatureSettings] = try features.all.flatMap(\.settings).map {
      try $0.init(settings, files: files)
    }
    badFiles = all.flatMap(\.badFiles)
    byType = Dictionary(uniqueKeysWithValues: all.map { (ObjectIdentifier(type(of: $0)), $0) })
  }

  package subscript<Own: FeatureSettings>(type: Own.Type) -> Own {
    guard let own = byType[ObjectIdentifier(type)] as? Own else {
      preconditionFailure("no feature lists \(type) among its settings")
    }
    return own
  }
}
