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
  package private(set) var warnings: [Failure] = []
  package let languages: Languages
  private let brand: String?
  /// What texts call the app.
  private let app: String

  /// The values that every text has.
  private static let common: [String] = ["name", "app"]

  /// The files in `folders` are compiled in, so each is read only when it is first needed. An
  /// admin's `own` language files come with them. Files of other types are passed over.
  package init(
    folders: [[String: String]], own: [Languages.File] = [], brand: String? = nil,
    domain: String = ""
  ) {
    (self.brand, app) = (brand, brand ?? domain)
    languages = Languages(folders: folders, own: own)
    for folder in [EmbeddedFiles.all] + folders {
      for (path, text) in folder where path.hasSuffix(Self.fileSuffix) {
        files[Self.kind(of: path)] = Lazy { [languages] in
          Result { try MessageFile(text: text, path: path, among: languages) }
        }
      }
    }
  }

  /// Lays an admin's files one over another. A new kind starts from whichever has its English.
  package mutating func add(_ layers: [(path: String, text: Result<String, Failure>)]) throws {
    for (path, text) in layers where files[Self.kind(of: path)] == nil {
      // A mistake is reported below.
      guard let whole = try? MessageFile(text: text.get(), path: path, among: languages) else {
        continue
      }
      files[Self.kind(of: path)] = Lazy { .success(whole) }
    }
    for (path, text) in layers { try add(text, from: path) }
  }

  /// Lays an admin's file over any of its name, or sets it aside if it is bad.
  package mutating func add(_ text: Result<String, Failure>, from path: String) throws {
    let kind: String = Self.kind(of: path)
    do {
      let base: MessageFile? = try files[kind]?.value.get()
      let file = try MessageFile(text: text.get(), path: path, over: base, among: languages)
      if let base {
        try Self.refuseSlips(in: file, replacing: base)
        warnings += Self.omissions(in: file, at: path, replacing: base)
      }
      files[kind] = Lazy { .success(file) }
    } catch let failure as Failure {
      faults[kind] = failure
    }
  }

  /// The kinds that a reader of `language` gets in English. The app words `custom` itself.
  package func untranslated(into language: Language) throws -> [String] {
    try kinds.filter { try $0 != "custom" && files[$0]?.value.get().own(language) == nil }
  }

  private static func kind(of path: String) -> String { Files.stem(of: path, ending: fileSuffix) }

  package var kinds: [String] { files.keys.sorted() }

  /// Whether it is a kind that delivery has itself, such as an alert to admins.
  package static func isDeliverys(_ kind: String) -> Bool {
    EmbeddedFiles.all[kind + fileSuffix] != nil
  }

  package func placeholders(of kind: String) throws -> [Placeholder] {
    try (files[kind]?.value.get().translations ?? []).flatMap(\.templates).flatMap(\.uses)
  }

  /// The names that its text or its comments give. Nil if there is no such kind.
  func values(of kind: String) throws -> Set<String>? {
    try files[kind].map { try $0.value.get() }.map {
      $0.remarks.union($0.translations.flatMap(\.placeholders) + Self.common)
    }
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
    let language: Language = languages.inForce(for: recipient.language)
    guard let text = try files[kind]?.value.get()[language] else {
      throw Failure.work(
        "there is no text for messages of kind \(kind.quoted)",
        remedy: "Add the file \((kind + Self.fileSuffix).quoted).")
    }
    // Dates and numbers go with the words around them.
    let isOwn: Bool = text.language != .en || language.isEnglish
    let pack: LanguagePack = try languages.pack(of: isOwn ? language : text.language)
    let common: JSON = ["name": recipient.name?.onOneLine, "app": app]
    let context = Template.Context(
      values: common.merging(values).merging(recipient.particulars), pack: pack,
      zone: recipient.zone)
    return try locating(text.place) {
      let body: Passage = try text.body.passage(in: context)
      return Wording(
        pack: pack, subject: try text.subject.filled(in: context).onOneLine,
        short: try text.short?.filled(in: context) ?? body.text, passage: body,
        button: try text.button?.filled(in: context), brand: brand, values: context.values,
        zone: recipient.zone)
    }
  }

  func samples(of kind: String, at now: Instant) throws -> JSON {
    let templates: [Template] = try (files[kind]?.value.get().translations ?? []).flatMap(
      \.templates)
    return templates.flatMap { $0.samples(at: now) }.reduce(into: [:] as JSON) { samples, field in
      // A value that is counted, chosen by or shown as a time must be so everywhere. Of two cases
      // the first is taken, so that a subject's one exception does not decide the body.
      let old: JSON = samples[field.name]
      let isPlain: Bool = old.string?.first == "[" || old == .null
      let isEarlierCase: Bool =
        field.value.string.map { $0.first?.isLetter == true && $0 < old.string ?? "" } ?? false
      if isPlain || isEarlierCase || field.value.int != nil { samples[field.name] = field.value }
    }.without(Self.common)
  }

  /// A text without the link or code that it is sent for leaves its reader stuck.
  private static func omissions(in file: MessageFile, at path: String, replacing old: MessageFile)
    -> [Failure]
  {
    let needed: [String] = ["link", "code"].filter { old[.en].alwaysShows($0) }
    return file.translations.filter { $0.place.hasPrefix(path) }.flatMap { text in
      needed.filter { name in
        [text.body, text.short].contains { $0?.placeholders.contains(name) == false }
      }
      .map {
        .input("[\(text.language)] leaves out {\($0)}", remedy: "Its reader needs that.").at(
          text.place)
      }
    }
  }

  /// A mistyped placeholder would otherwise show itself only as dead letters.
  private static func refuseSlips(in file: MessageFile, replacing old: MessageFile) throws {
    let known: [String] = Set(old.translations.flatMap(\.placeholders) + common).sorted()
    for text in file.translations {
      for name in text.placeholders
      where !known.contains(name) && !old.remarks.contains(name)
        && nearestName(to: name, among: known) != nil
      {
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
