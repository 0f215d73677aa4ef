import PacerTime

/// One fact about the store as a whole, kept in `pacer_meta`.
package struct Meta<Value: Storable>: Sendable {
  fileprivate let key: String

  package init(_ key: String) { self.key = key }
}

extension Meta<Int> {
  package static var format: Meta { Meta("format") }
}

extension Meta<Bool> {
  package static var isSandbox: Meta { Meta("sandbox") }
  package static var isDemo: Meta { Meta("demo") }
}

extension Meta<String> {
  /// Shared by a store and its backups.
  package static var identity: Meta { Meta("identity") }
}

extension Meta<Instant> {
  package static var fakeNow: Meta { Meta("fake_now") }
}

extension Transaction {
  package func get<Value>(_ meta: Meta<Value>) throws -> Value? {
    try value("SELECT value FROM pacer_meta WHERE key = \(meta.key)")
  }

  package func set<Value>(_ meta: Meta<Value>, to value: Value?) throws {
    try run("REPLACE INTO pacer_meta (key, value) VALUES (\(meta.key), \(value))")
  }
}
