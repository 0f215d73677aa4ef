import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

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

package struct ListedMember: Record {
  @Inline package var profile: MemberProfile
  package let quotaResetsAt: Instant?
}

extension Roster {
  private static let searched: [SQL] = ["m.id", "m.name", "m.email", "m.phone"]
  private static let searchWindow: Int64 = 20_000

  /// The next members in the order they were added. Moves the query's cursor past them.
  package func page(_ query: inout MemberQuery, limit: Int) throws -> [ListedMember] {
    let tier: Tier? = try locating("tier") { try query.tier.map(scope.tiers.named) }
    let rows: [(key: MemberKey, member: ListedMember)] = try db.all(
      """
      SELECT m.key, \(MemberProfile.columns), q.ends_at
      FROM pacer_members m LEFT JOIN pacer_quotas q ON q.member = m.key
      WHERE m.key > \(query.cursor?.rawValue ?? 0) AND \("m.tier", ifGiven: tier)
        AND \("m.coach", ifGiven: query.coach) AND (\(Self.matching(query.search)))
        AND (m.status != 'deleted' OR NOT \(query.hidesDeleted))
      ORDER BY m.key LIMIT \(limit)
      """
    ) { (try $0["key"], ListedMember(profile: try $0.decode(), quotaResetsAt: try $0["ends_at"])) }
    query.cursor = rows.last?.key ?? query.cursor
    return rows.map(\.member)
  }

  /// One page of a search, at a cost that does not grow with the number of members: a whole id,
  /// email or phone is found by its index, and other text in the next `searchWindow` members.
  package func search(for text: String?, after cursor: MemberKey?, limit: Int) throws -> (
    found: [MemberProfile], next: MemberKey?
  ) {
    let members: Members = scope.members
    let exact: MemberKey? = try text.flatMap(members.holder)
    let start: Int64 = min(cursor?.rawValue ?? 0, .max - Self.searchWindow)
    let end: Int64 = start + Self.searchWindow
    let rows: [(key: Int64, profile: MemberProfile)] = try db.all(
      """
      SELECT m.key, \(MemberProfile.columns) FROM pacer_members m
      WHERE m.key > \(start) AND m.key <= \(end) AND m.key IS NOT \(exact)
        AND (\(Self.matching(text)))
      ORDER BY m.key LIMIT \(limit)
      """
    ) { (try $0["key"], try $0.decode()) }
    let first: [MemberProfile] =
      try exact.flatMap { cursor == nil ? [try members.profile(of: members.get($0))] : nil } ?? []
    let taken: ArraySlice<(key: Int64, profile: MemberProfile)> = rows.prefix(limit - first.count)
    let reached: Int64 = taken.count + first.count < limit ? end : taken.last?.key ?? start
    let hasMore: Bool = try db.exists("SELECT 1 FROM pacer_members WHERE key > \(reached)")
    return (first + taken.map(\.profile), hasMore ? MemberKey(rawValue: reached) : nil)
  }

  private static func matching(_ text: String?) -> SQL {
    text.map { text in
      searched.map { "instr(lower(\($0)), lower(\(text)))" as SQL }.joined(by: " OR ")
    } ?? "1"
  }
}
