import PacerDelivery
import PacerEngine
import PacerStore
import PacerSystem

/// The features of a product, after the members' own, and what they declare between them.
package final class FeatureSet: Sendable {
  package let all: [Feature]
  package let migrations: Migrations
  /// Each feature's files, among which are its message texts and language files.
  package let folders: [[String: String]]
  let hooks: Lazy<HookTable>
  let reportSections: Lazy<[ReportSection]>
  private let eventKinds: [EventType: EventKind]
  private let notices: Lazy<[String: any AnyNotice]>
  private let allFields: Lazy<[MemberField]>
  private let fieldsByFoldedName: Lazy<[String: MemberField]>

  /// `files` has each feature's by its name. The scripts in `shared` concern several, and run last.
  package init(_ features: [Feature], files: [String: [String: String]], shared: [String: String]) {
    all = [.members] + features
    let own: [[String: String]] = features.compactMap { files[$0.name] }
    migrations = Migrations(
      folders: [Engine.files, Delivery.files, EmbeddedFiles.all] + own + [shared],
      backfills: all.flatMap(\.backfills).map(\.pass))
    folders = own
    hooks = Lazy { [all] in HookTable(all.flatMap { $0.hooks() }) }
    reportSections = Lazy { [all] in all.flatMap { $0.report() } }
    allFields = Lazy { [all] in all.flatMap { $0.fields() } }
    eventKinds = Dictionary(uniqueKeysWithValues: all.flatMap(\.events).map { ($0.type, $0) })
    notices = Lazy { [all] in
      Dictionary(uniqueKeysWithValues: all.flatMap { $0.notices() }.map { ($0.kind.name, $0) })
    }
    fieldsByFoldedName = Lazy { [allFields] in
      let names: [(String, MemberField)] = allFields.value.flatMap { field in
        ([field.name] + field.aliases).map { ($0.looselyFolded, field) }
      }
      return Dictionary(names) { first, _ in first }
    }
  }

  package var eventTypes: [EventType] { eventKinds.keys.sorted() }
  package var retention: [RetentionPolicy] { all.flatMap(\.retention) }
  package var fields: [MemberField] { allFields.value }

  package func event(_ type: EventType) -> EventKind? { eventKinds[type] }
  package func notice(named name: String) -> (any AnyNotice)? { notices.value[name] }

  package func knownField(_ name: String) throws -> MemberField {
    guard let field = field(named: name) else {
      throw Failure.unknown("field", name, among: fields.map(\.name))
    }
    return field
  }

  /// Case, spaces and punctuation do not matter.
  package func field(named name: String) -> MemberField? {
    fieldsByFoldedName.value[name.looselyFolded]
  }
}
