import PacerEngine
import PacerSystem
import PacerTime

/// The texts of every kind of message. docs/message-texts.md describes the format.
package struct MessageTexts: Sendable {
  package struct Entry: Record {
    package let kind: String
    package let languages: [Language]
    package let values: [String]
  }

  package static let fileSuffix: String = ".message"

  private var files: [String: Lazy<Result<MessageFile, any Error>>] = [:]
  /// By kind, why its file was set aside. Messages of that kind wait.
  package private(set) var faults: [String: Failure] = [:]
  private let brand: String?

  /// `files` are compiled in, so each is read only when it is first needed. Those of other types
  /// are passed over.
  package init(files: [String: String], brand: String? = nil) {
    self.brand = brand
    for folder in [EmbeddedFiles.all, files] {
      for (path, text) in folder where path.hasSuffix(Self.fileSuffix) {
        self.files[Self.kind(of: path)] = Lazy {
          Result { try MessageFile(text: text, path: path) }
        }
      }
    }
  }

  /// Takes an admin's file in place of any of its name, or sets it aside if it is bad.
  package mutating func add(_ text: Result<String, Failure>, from path: String) throws {
    let kind: String = Self.kind(of: path)
    do {
      let file = try MessageFile(text: text.get(), path: path)
      if let replaced = try files[kind]?.value.get() {
        try Self.refuseSlips(in: file, replacing: replaced)
      }
      files[kind] = Lazy { .success(file) }
    } catch let failure as Failure {
      faults[kind] = failure
    }
  }

  private static func kind(of path: String) -> String { Files.stem(of: path, ending: fileSuffix) }

  package var kinds: [String] { files.keys.sorted() }

  /// Whether it is a kind that delivery has itself, such as an alert to admins.
  package static func isDeliverys(_ kind: String) -> Bool {
    EmbeddedFiles.all.keys.contains { $0.hasSuffix("/" + kind + fileSuffix) }
  }

  package func placeholders(of kind: String) throws -> [Placeholder] {
    try (files[kind]?.value.get().translations ?? []).flatMap(\.templates).flatMap(\.uses)
  }

  package func catalogue() throws -> [Entry] {
    try files.sorted { $0.key < $1.key }.map { kind, file in
      let translations: [MessageFile.Translation] = try file.value.get().translations
      return Entry(
        kind: kind, languages: translations.map(\.language),
        values: Set(translations.flatMap(\.placeholders)).sorted())
    }
  }

  package func wording(of kind: String, values: JSON, for recipient: Recipient) throws -> Wording {
    if let fault = faults[kind] { throw fault }
    guard let text = try files[kind]?.value.get()[recipient.language] else {
      throw Failure.work(
        "there is no text for messages of kind \(kind.quoted)",
        remedy: "Add the file \((kind + Self.fileSuffix).quoted).")
    }
    let context = Template.Context(
      values: (["name": recipient.name?.onOneLine] as JSON).merging(values),
      language: text.language,
      zone: recipient.zone)
    return try locating(text.place) {
      let body: Passage = try text.body.passage(in: context)
      return Wording(
        language: text.language, subject: try text.subject.filled(in: context).onOneLine,
        short: try text.short?.filled(in: context) ?? body.text, passage: body,
        button: try text.button?.filled(in: context), brand: brand)
    }
  }

  func samples(of kind: String, at now: Instant) throws -> JSON {
    let templates: [Template] = try (files[kind]?.value.get().translations ?? []).flatMap(
      \.templates)
    return templates.flatMap { $0.samples(at: now) }.reduce(into: [:]) { samples, field in
      // A value that is counted anywhere must be a number everywhere.
      if samples[field.name].int == nil { samples[field.name] = field.value }
    }
  }

  /// A mistyped placeholder would otherwise show itself only as dead letters.
  private static func refuseSlips(in file: MessageFile, replacing old: MessageFile) throws {
    let known: [String] = Set(old.translations.flatMap(\.placeholders) + ["name"]).sorted()
    for text in file.translations {
      for name in text.placeholders
      where !known.contains(name) && nearestName(to: name, among: known) != nil {
        throw Failure.unknown("placeholder", name, among: known).at(text.place)
      }
    }
  }
}

extension String {
  /// Without what would steer a terminal or turn the words after it round. Lines and tabs stay.
  var withoutSteering: String {
    if utf8.allSatisfy({ $0 >= 0x20 && $0 < 0x7F }) { return self }
    return String(
      unicodeScalars.filter {
        !$0.overridesDirection
          && ($0.properties.generalCategory != .control || $0.properties.isWhitespace)
      })
  }

  /// With each run of spaces, line breaks and control characters as one space.
  var onOneLine: String {
    unicodeScalars.filter { !$0.overridesDirection }.split {
      $0.properties.isWhitespace || $0.properties.generalCategory == .control
    }
    .map { String($0) }.joined(separator: " ")
  }
}
