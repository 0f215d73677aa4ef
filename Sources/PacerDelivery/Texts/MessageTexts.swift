import PacerSystem
import PacerTime

/// The texts of every kind of message. docs/message-texts.md describes the format.
package struct MessageTexts: Sendable {
  package static let fileSuffix: String = ".message"

  private var files: [String: MessageFile] = [:]
  /// By kind, why its file was set aside. Messages of that kind wait.
  package private(set) var faults: [String: Failure] = [:]
  private let brand: String?

  /// A later file replaces an earlier one of the same name. Files of other types are passed over.
  package init(files: [(path: String, text: String)], brand: String? = nil) throws {
    self.brand = brand
    let builtIn: [(path: String, text: String)] = EmbeddedFiles.all.map { ($0.key, $0.value) }
    for (path, text) in builtIn + files where path.hasSuffix(Self.fileSuffix) {
      try add(text, from: path)
    }
  }

  /// Takes an admin's file, or sets it aside if it is bad.
  package mutating func add(_ text: Result<String, Failure>, from path: String) throws {
    do {
      try add(text.get(), from: path)
    } catch let failure as Failure {
      faults[Files.stem(of: path, ending: Self.fileSuffix)] = failure
    }
  }

  private mutating func add(_ text: String, from path: String) throws {
    let kind: String = Files.stem(of: path, ending: Self.fileSuffix)
    let file: MessageFile = try MessageFile(text: text, path: path)
    if let replaced = files[kind] { try Self.refuseSlips(in: file, replacing: replaced) }
    files[kind] = file
  }

  package var kinds: [String] { files.keys.sorted() }

  package var catalogue: [JSON] {
    files.sorted { $0.key < $1.key }.map { kind, file in
      let languages: [String] = file.translations.map(\.language.rawValue)
      let values: [String] = Set(file.translations.flatMap(\.placeholders)).sorted()
      return ["kind": kind, "languages": languages, "values": values]
    }
  }

  package func wording(of kind: String, values: JSON, for recipient: Recipient) throws -> Wording {
    if let fault = faults[kind] { throw fault }
    guard let text = files[kind]?[recipient.language] else {
      throw Failure.work(
        "there is no text for messages of kind \(kind.quoted)",
        remedy: "Add the file \((kind + Self.fileSuffix).quoted).")
    }
    let context: Template.Context = Template.Context(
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

  func samples(of kind: String, at now: Instant) -> JSON {
    let templates: [Template] = (files[kind]?.translations ?? []).flatMap(\.templates)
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
