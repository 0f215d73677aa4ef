import PacerSystem

/// Takes Pacer out of a file that it shares with an app.
package struct Uninstall {
  package typealias Part = StoreSchema.Part

  /// Triggers first, since a trigger whose table has gone fails every write that fires it.
  package let parts: [Part]
  private let store: Store

  /// `store` comes from `openAlone()`. Besides what the migrations make, `isOwn` picks out what
  /// Pacer has made since. Throws if anything of the app's depends on any of it.
  package init(from store: Store, isOwn: (Part) -> Bool) throws {
    self.store = store
    let known = Set<String>(try StoreSchema(store.location.migrations).parts.map(\.name))
    let all: [Part] = try store.read(Part.all).filter { $0.type != "index" }.reversed()
    parts = all.filter { known.contains($0.name) || isOwn($0) }
    let leaving = Set<String>(parts.map(\.name))
    for part in all where !leaving.contains(part.name) && !leaving.contains(part.owner) {
      let words: [Substring] = part.sql.lowercased().split {
        !$0.isLetter && !$0.isNumber && $0 != "_"
      }
      // A table depends on another only through a foreign key.
      let named: [Substring] =
        part.type != "table"
        ? words : zip(words, words.dropFirst()).filter { $0.0 == "references" }.map(\.1)
      guard let needed = named.first(where: { leaving.contains(String($0)) }) else { continue }
      throw Failure.input(
        "the app's \(part.type) \(part.name.quoted) uses \(needed), and would break without it",
        remedy: "Drop or change that first.")
    }
  }

  /// In one commit.
  package func perform() throws {
    try store.writeDespiteHold { db in
      for part in parts { try part.drop(in: db) }
    }
  }
}
