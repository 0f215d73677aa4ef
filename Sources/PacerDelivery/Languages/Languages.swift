import PacerSystem

/// The languages that have a `CODE.language` file. docs/languages.md describes the format.
package struct Languages: Sendable {
  package typealias File = (path: String, text: String)

  package static let fileSuffix: String = ".language"

  /// Why each of an admin's files was set aside. Its language stays, on its fallback texts.
  package private(set) var faults: [Failure] = []
  /// Those that are compiled in, and then an admin's. A later text takes the place of an earlier.
  private var files: [Language: [File]] = [:]
  private var own: [File] = []
  private var packs: [Language: Lazy<Result<LanguagePack, any Error>>] = [:]

  /// The files in `folders` are compiled in, so each is read only when it is first needed. Files
  /// of other types are passed over.
  package init(folders: [[String: String]] = [], own: [File] = []) {
    for folder in [EmbeddedFiles.all] + folders {
      for (path, text) in folder where path.hasSuffix(Self.fileSuffix) {
        let language = Language(rawValue: Files.stem(of: path, ending: Self.fileSuffix))
        files[language, default: []].append((path, text))
      }
    }
    for file in own where file.path.hasSuffix(Self.fileSuffix) {
      do {
        let language: Language = try Self.language(of: file.path)
        files[language, default: []] += []
        _ = try LanguagePack(language, files: [file])
        files[language, default: []].append(file)
        self.own.append(file)
      } catch {
        faults.append(error as? Failure ?? Failure.input("\(error)").at(file.path))
      }
    }
    for language in files.keys {
      let chain: [File] = language.fallbacks.reversed().flatMap { files[$0] ?? [] }
      packs[language] = Lazy { Result { try LanguagePack(language, files: chain) } }
    }
  }

  package var all: [Language] { packs.keys.sorted() }

  /// Takes a code, a locale such as `ar-EG` or `tr_TR.UTF-8`, or the language's name.
  package func find(_ typed: Language) throws -> Language? {
    if let coded = coded(typed.rawValue) { return coded }
    let names: [String] = [typed.rawValue, String(typed.rawValue.prefix(while: \.isLetter))]
      .map(\.looselyFolded)
    // A pack without names has those of the languages that it falls back on, so they come first.
    return try ([.en] + all).first { try pack(of: $0).names.contains(where: names.contains) }
  }

  package func named(_ typed: Language) throws -> Language {
    guard let language = try find(typed) else {
      let unknown: Failure = .unknown("language", typed.rawValue, among: all.map(\.rawValue))
      throw Failure.input(
        unknown.cause, remedy: "\(unknown.remedy ?? "") A .language file adds another.".trimmed)
    }
    return language
  }

  /// The best of ours among those of an `Accept-Language` header.
  package func accepted(by header: String?) -> Language? {
    let wishes: [(tag: String, weight: Double)] = (header ?? "").split(separator: ",").map { wish in
      let (tag, rest): (String, String) = wish.cut(at: ";") ?? (String(wish), "")
      return (tag.trimmed, rest.cut(at: "=").flatMap { Double($0.after.trimmed) } ?? 1)
    }
    return wishes.filter { $0.weight > 0 }.sorted { $0.weight > $1.weight }.lazy
      .compactMap { coded($0.tag) }.first
  }

  /// A member's language may have lost its file since they chose it.
  package func pack(of language: Language) throws -> LanguagePack {
    guard let pack = packs[language] ?? language.fallbacks.lazy.compactMap({ packs[$0] }).first
    else { throw Failure.work("there is no file for English") }
    return try pack.value.get()
  }

  /// The language itself, or what it falls back on while it has no sound file.
  func inForce(for language: Language) -> Language {
    language.fallbacks.first { files[$0]?.isEmpty == false } ?? .en
  }

  /// What the language shows in English, for want of its own words.
  package func gaps(in language: Language, terms: [String]) throws -> (
    phrases: [String], terms: [String]
  ) {
    let own = try LanguagePack(
      language, files: language.fallbacks.dropLast().reversed().flatMap { files[$0] ?? [] })
    return (
      try own.unwordedKeys + pack(of: .en).phrases.keys.filter { own.phrases[$0] == nil }.sorted(),
      Set(terms).filter { own.terms[$0.folded] == nil }.sorted()
    )
  }

  package func warnings() throws -> [Failure] { try strayPhrases() + sharedNames() }

  /// Easily left in a copy of another language's file.
  private func sharedNames() throws -> [Failure] {
    try own.flatMap { file in
      let language: Language = try Self.language(of: file.path)
      let names: [String] = try LanguagePack(language, files: [file]).names
      return try all.filter { other in
        try !language.fallbacks.contains(other) && !other.fallbacks.contains(language)
          && LanguagePack(other, files: files[other] ?? []).names.contains(where: names.contains)
      }.map {
        Failure.input("Names has one that \($0) has too", remedy: "Give each its own.").at(
          file.path)
      }
    }
  }

  /// The phrases in an admin's files that Pacer never shows, or cannot fill in.
  private func strayPhrases() throws -> [Failure] {
    let english = try LanguagePack(
      .en, files: files[.en, default: []].filter { file in !own.contains { $0.path == file.path } })
    return try own.flatMap { file in
      try LanguagePack(.en, files: [file]).phrases.sorted { $0.key < $1.key }.compactMap {
        key, phrase -> Failure? in
        guard let known = english.phrases[key]?.placeholders else {
          return .unknown("phrase", key, among: english.phrases.keys.sorted()).at(file.path)
        }
        return phrase.placeholders.first { !known.contains($0) }.map {
          Failure.unknown("placeholder", $0, among: known).at("\(file.path): \(key)")
        }
      }
    }
  }

  private func coded(_ text: String) -> Language? {
    if packs[Language(rawValue: text)] != nil { return Language(rawValue: text) }
    let tag: String = text.replacing("_", with: "-").prefix {
      $0.isLetter || $0.isNumber || $0 == "-"
    }
    .lowercased()
    return [tag, tag.cut(at: "-")?.before].lazy.compactMap { wanted in
      packs.keys.first { $0.rawValue.lowercased() == wanted }
    }.first
  }

  private static func language(of path: String) throws -> Language {
    let parts: [Substring] = Files.stem(of: path, ending: fileSuffix).lowercased()
      .split(omittingEmptySubsequences: false, whereSeparator: "-_".contains)
    guard parts.count <= 2, let primary = parts.first, (2...3).contains(primary.count),
      primary.allSatisfy(\.isLetter),
      parts.allSatisfy({ (2...4).contains($0.count) && $0.utf8.allSatisfy(\.isLowercaseOrDigit) })
    else {
      throw Failure.input(
        "its name is not a language's code", remedy: "Name it like fr.language or pt-BR.language."
      ).at(path)
    }
    let region: [String] = parts.dropFirst().map {
      $0.count == 4 ? $0.prefix(1).uppercased() + $0.dropFirst() : $0.uppercased()
    }
    return Language(rawValue: ([String(primary)] + region).joined(separator: "-"))
  }
}
