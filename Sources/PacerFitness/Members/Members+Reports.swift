import PacerEngine
import PacerStore
import PacerSystem

/// Which members to list, and how far the listing has got.
package struct MemberQuery {
  let tier: Tier?
  let search: String?
  let coach: MemberKey?
  package var cursor: MemberKey?
  package var hidesDeleted: Bool = false

  package init(tier: Tier? = nil, search: String? = nil, coach: MemberKey? = nil) {
    self.tier = tier
    self.search = search
    self.coach = coach
  }
}

extension Members {
  private static let profile: SQL = """
    m.id, m.name, m.email, m.phone, m.zone AS timezone, m.language AS locale, m.role, m.tier,
    m.status, (SELECT id FROM pacer_members WHERE key = m.coach) AS coach, m.joined_at
    """

  private static let searched: [SQL] = ["m.id", "m.name", "m.email", "m.phone"]
  private static let searchWindow: Int64 = 20_000

  /// Kept by triggers, because counting a million rows would make `status` slow.
  package func count() throws -> Int { try db.get(Meta<Int>("members")) ?? 0 }

  package func profile(of member: Member) throws -> JSON {
    try db.record("SELECT \(Self.profile) FROM pacer_members m WHERE key = \(member.key)") ?? [:]
  }

  /// The next members in the order they were added. Moves the query's cursor past them.
  package func page(_ query: inout MemberQuery, limit: Int) throws -> [JSON] {
    let matches: SQL = Self.matching(query.search)
    let rows: [(key: MemberKey, record: JSON)] = try db.all(
      """
      SELECT m.key, \(Self.profile), q.ends_at AS quota_resets_at
      FROM pacer_members m LEFT JOIN pacer_quotas q ON q.member = m.key
      WHERE m.key > \(query.cursor?.rawValue ?? 0) AND \("m.tier", ifGiven: query.tier)
        AND \("m.coach", ifGiven: query.coach) AND (\(matches))
        AND (m.status != 'deleted' OR NOT \(query.hidesDeleted))
      ORDER BY m.key LIMIT \(limit)
      """
    ) { (try $0[0], .object(Array(try $0.record().fields.dropFirst()))) }
    query.cursor = rows.last?.key ?? query.cursor
    return rows.map(\.record)
  }

  /// One page of a search, at a cost that does not grow with the number of members: a whole id,
  /// email or phone is found by its index, and other text in the next `searchWindow` members.
  package func search(for text: String?, after cursor: MemberKey?, limit: Int) throws -> JSON {
    let exact: MemberKey? = try text.flatMap(holder)
    let start: Int64 = min(cursor?.rawValue ?? 0, .max - Self.searchWindow)
    let end: Int64 = start + Self.searchWindow
    let rows: [(key: Int64, record: JSON)] = try db.all(
      """
      SELECT m.key, \(Self.profile) FROM pacer_members m
      WHERE m.key > \(start) AND m.key <= \(end) AND m.key IS NOT \(exact)
        AND (\(Self.matching(text)))
      ORDER BY m.key LIMIT \(limit)
      """
    ) { (try $0[0], .object(Array(try $0.record().fields.dropFirst()))) }
    let first: [JSON] = try exact.flatMap { cursor == nil ? [try profile(of: get($0))] : nil } ?? []
    let taken: ArraySlice<(key: Int64, record: JSON)> = rows.prefix(limit - first.count)
    let reached: Int64 = taken.count + first.count < limit ? end : taken.last?.key ?? start
    let hasMore: Bool = try db.exists("SELECT 1 FROM pacer_members WHERE key > \(reached)")
    return ["items": first + taken.map(\.record), "next_cursor": hasMore ? String(reached) : nil]
  }

  private static func matching(_ text: String?) -> SQL {
    text.map { text in
      searched.map { "instr(lower(\($0)), lower(\(text)))" as SQL }.joined(by: " OR ")
    } ?? "1"
  }
}

extension Scope {
  /// A member, with where they stand in each feature.
  package func report(on member: Member) throws -> JSON {
    try members.profile(of: member).merging([
      "subscription": try subscriptions.report(on: member),
      "bookings": try bookings.report(on: member),
      "quota": try quotas.report(on: member), "account": try accounts.report(on: member),
      "nutrition": try nutrition.report(on: member), "plan": try plans.report(on: member),
      "habits": try habits.report(on: member), "reminders": try reminders.report(on: member),
      "ratings": try ratings.report(on: member), "overrides": try overrides.all(of: member.key),
    ])
  }

  /// A coach sees nothing of the account's security, nor of ratings, which are anonymous.
  package func report(on member: Member, for caller: Caller?) throws -> JSON {
    let whole: JSON = try report(on: member)
    guard let reader = caller?.session?.member, reader != member.key else { return whole }
    let shared: [String] =
      try members.profile(of: member).fields.map(\.name) + ["quota", "nutrition", "plan", "habits"]
    return .object(whole.fields.filter { shared.contains($0.name) })
  }
}
