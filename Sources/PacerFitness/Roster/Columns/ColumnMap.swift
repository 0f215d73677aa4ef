import PacerMembers
import PacerSystem
import PacerTime

/// Which field each column of a member list, or of the app's table, holds.
struct ColumnMap {
  /// Where one field comes from.
  struct Source {
    let field: MemberField
    /// The parts of a name are joined. Of any others, the first with a value counts.
    fileprivate(set) var positions: [Int]
    fileprivate var isChosen: Bool = false
  }

  static let identifiers: [MemberField] = [.id, .email, .phone]
  private static let givenNames: [String] = [
    "first name", "given name", "forename", "fname", "ad", "adı", "الاسم الأول",
  ].map(\.looselyFolded)
  private static let familyNames: [String] = [
    "last name", "family name", "surname", "lname", "soyad", "soyadı", "soyisim", "اسم العائلة",
    "الاسم الأخير", "اللقب", "العائلة", "الكنية",
  ].map(\.looselyFolded)
  /// Beside a family name, these mean the given one.
  private static let bareNames: [String] = ["name", "isim", "الاسم"]

  let header: [String]
  private let readTitles: [ColumnTitle]
  private(set) var sources: [Source] = []
  /// The columns that mean nothing to Pacer.
  private(set) var unknown: [Int] = []
  /// About columns that were merged, or passed over in spite of their names.
  private(set) var warnings: [String] = []

  init(header cells: [String], choices: ColumnChoices, among features: FeatureSet) throws {
    header = Array(cells.reversed().drop(while: \.isEmpty).reversed())
    readTitles = header.map(ColumnTitle.init)
    var left: [Int] = Array(header.indices)
    for title in choices.ignored {
      let positions: [Int] = try positions(of: title)
      left.removeAll(where: positions.contains)
    }
    for choice in choices.named {
      let positions: [Int] = try positions(of: choice.header)
      try choose(positions, for: features.knownField(choice.field))
      left.removeAll(where: positions.contains)
    }
    if source(of: .fullName) == nil, let parts = nameParts(in: left, among: features) {
      sources.append(Source(field: .fullName, positions: parts))
      left.removeAll(where: parts.contains)
    }
    let meanings: [MemberField?] = header.map { Self.field(titled: $0, among: features) }
    unknown = left.filter { meanings[$0] == nil }
    for field in features.fields { try adopt(left.filter { meanings[$0] == field }, as: field) }
  }

  static func field(titled title: String, among features: FeatureSet) -> MemberField? {
    features.field(named: title) ?? features.field(named: ColumnTitle(title).name)
  }

  func source(of field: MemberField) -> Source? { sources.first { $0.field == field } }

  func titles(of source: Source) -> [String] { source.positions.map { header[$0] } }

  /// One text for each source.
  func values(in cell: (Int) -> String) -> [String] {
    sources.map { source in
      guard source.positions.count == 1 else {
        return Self.merge(source.positions.map(cell), as: source.field)
      }
      return readTitles[source.positions[0]].completing(cell(source.positions[0]), as: source.field)
    }
  }

  static func merge(_ texts: [String], as field: MemberField) -> String {
    let given: [String] = texts.filter { !MemberFields.isBlank($0) }
    guard field == .fullName else { return given.first ?? "" }
    // What heads a column of given names may also head one of whole names.
    return given.reduce("") { $0.hasSuffix(" \($1)") ? $0 : "\($0) \($1)".trimmed }
  }

  /// Passes over each side column whose values, in a `sample` of rows, show that it only shares a
  /// name with one of ours.
  mutating func dropLookalikes(judgingBy sample: [(Int) -> String]) {
    let rows: [[String]] = sample.map(values)
    for (index, source) in sources.enumerated().reversed() where !source.isChosen {
      let given: [String] = rows.map { $0[index] }.filter { !MemberFields.isBlank($0) }
      let misfits: [String] = given.filter { !Self.mayBe(source.field, $0) }
      guard misfits.count * 2 > given.count else { continue }
      // A column of passwords may hold them in clear.
      let example: String = source.field == .passwordHash ? "" : ", such as \(misfits[0].quoted),"
      drop(source.field, because: "its values\(example) are not Pacer's for \(source.field.name)")
    }
  }

  /// Returns false if the admin chose that column, and so it stays.
  @discardableResult
  mutating func drop(_ field: MemberField, because reason: String) -> Bool {
    guard let source = source(of: field), !source.isChosen else { return false }
    warnings.append("ignoring \(titles(of: source).map(\.quoted).asEnglishList): \(reason)")
    sources.removeAll { $0.field == field }
    return true
  }

  private static func mayBe(_ field: MemberField, _ text: String) -> Bool {
    switch field.likeness {
    case .certain: return true
    case .byLooks(let test): return test(text)
    case .byValues:
      var fields = MemberFields()
      guard case .failure(let error) = Result(catching: { try fields.set(field, to: text) }) else {
        return true
      }
      return (error as? Failure)?.isNearMiss == true
    }
  }

  private func positions(of title: String) throws -> [Int] {
    let exact: [Int] = header.indices.filter { header[$0] == title }
    let found: [Int] =
      exact.isEmpty
      ? header.indices.filter { header[$0].looselyFolded == title.looselyFolded } : exact
    guard !found.isEmpty else { throw Failure.unknown("column", title, among: header) }
    return found
  }

  private mutating func choose(_ positions: [Int], for field: MemberField) throws {
    let all: [Int] = (source(of: field)?.positions ?? []) + positions
    guard all.count == 1 || [.fullName, .email, .phone].contains(field) else {
      throw rivalry(of: all, for: field)
    }
    sources.removeAll { $0.field == field }
    sources.append(Source(field: field, positions: all, isChosen: true))
  }

  /// The given and family names, unless a column has the whole name.
  private func nameParts(in left: [Int], among features: FeatureSet) -> [Int]? {
    func first(_ names: [String]) -> Int? {
      left.first { names.contains(readTitles[$0].name.looselyFolded) }
    }
    let (given, family): (Int?, Int?) = (first(Self.givenNames), first(Self.familyNames))
    if given == nil, let family, let bare = first(Self.bareNames) { return [bare, family] }
    // What a site shows of its user is often a nickname.
    let hasWhole: Bool = left.contains {
      features.field(named: header[$0]) == .fullName && header[$0].folded != "displayname"
    }
    return hasWhole || given ?? family == nil ? nil : [given, family].compactMap { $0 }
  }

  /// Of several columns for one field the surest name wins, and other contacts fill its gaps.
  private mutating func adopt(_ candidates: [Int], as field: MemberField) throws {
    guard !candidates.isEmpty else { return }
    let names: [String] = ([field.name] + field.aliases).map(\.looselyFolded)
    func rank(_ position: Int) -> Int {
      names.lastIndex(of: readTitles[position].name.looselyFolded) ?? 0
    }
    var others: [Int] = candidates.sorted { (rank($0), $0) < (rank($1), $1) }
    if source(of: field) == nil {
      let isMerged: Bool = field == .email || field == .phone
      if others.count > 1, field != .phone {
        // Of two that say no more than "email", either may be the one to sign in with.
        let plain: Int = field == .email ? names.firstIndex(of: "primaryemail") ?? 0 : 0
        guard rank(others[1]) >= plain, isMerged || rank(others[0]) < rank(others[1]) else {
          throw rivalry(of: others, for: field)
        }
      }
      let taken: [Int] = isMerged ? others : [others[0]]
      sources.append(Source(field: field, positions: taken))
      others.removeFirst(taken.count)
      if taken.count > 1 {
        let titles: String = taken.map { header[$0].quoted }.joined(separator: ", or else ")
        warnings.append("taking \(field.name) from \(titles)")
      }
    }
    let winners: String = source(of: field).map { titles(of: $0).map(\.quoted).asEnglishList } ?? ""
    warnings += others.map { "ignoring \(header[$0].quoted): \(field.name) is in \(winners)" }
  }

  private func rivalry(of positions: [Int], for field: MemberField) -> Failure {
    .input(
      "the columns \(header[positions[0]].quoted) and \(header[positions[1]].quoted) both mean "
        + field.name, remedy: "Say which to read, or have one ignored.")
  }
}
