import PacerEngine
import PacerStore
import PacerSystem
import PacerTime

package struct Overrides: Feature {
  let scope: Scope

  package static let amounts: ClosedRange<Int> = 1...1_000_000
  private static let longest: Span = .days(3650)
  private static let mostAtOnce: Int = 100

  /// Takes either the time at which it ends or how long it lasts.
  package func grant(
    _ kind: Override.Kind, amount: Int?, to member: MemberKey, until time: Instant?,
    for span: Span?, reason: String?, by actor: Actor
  ) throws -> Override {
    try check(amount, of: kind)
    let end: Instant = try expiry(time, span)
    _ = try scope.settled(member)
    guard try all(of: member).count < Self.mostAtOnce else {
      throw Refusal(
        .conflict, "too_many_overrides", "a member has at most \(Self.mostAtOnce) overrides")
    }
    var key: OverrideKey?
    try scope.nutrition.adjusting(member, at: now, noting: ["until": end]) {
      key = try db.insert(
        """
        INSERT INTO pacer_overrides (member, kind, amount, granted_at, expires_at)
        VALUES (\(member), \(kind), \(amount), \(now), \(end))
        """)
    }
    let grant: Override = try get(key, of: member)
    try db.events.record("override.granted", member: member, grant.json)
    try db.audit.record(
      "override.grant", on: kind.rawValue, by: actor, member: member,
      after: grant.json.merging(["reason": reason]))
    return grant
  }

  /// Makes it expire now.
  package func revoke(_ key: OverrideKey, of member: MemberKey, by actor: Actor) throws {
    _ = try scope.settled(member)
    let grant: Override = try get(key, of: member)
    try scope.nutrition.adjusting(member, at: now, noting: [:]) {
      try db.run("UPDATE pacer_overrides SET expires_at = \(now) WHERE key = \(key)")
    }
    try db.audit.record(
      "override.revoke", on: grant.kind.rawValue, by: actor, member: member, before: grant.json)
    _ = try scope.settled(member)
  }

  /// Those in force, the first to expire first.
  package func all(of member: MemberKey) throws -> [Override] {
    try db.all(
      """
      SELECT * FROM pacer_overrides WHERE member = \(member) AND expires_at > \(now)
      ORDER BY expires_at, key
      """, as: Override.init)
  }

  /// Whether the member may send attachments now, and why.
  package func attachments(for member: Member) throws -> JSON {
    func verdict(_ isAllowed: Bool, _ reason: String, until: Instant? = nil, upgrade: Tier? = nil)
      -> JSON
    {
      ["allowed": isAllowed, "reason": reason, "expires_at": until, "upgrade_to": upgrade]
    }
    guard try scope.tiers.isOn(.attachments) else { return verdict(false, "flag") }
    if try scope.tiers.perks(of: member.tier).attachments { return verdict(true, "tier") }
    if let end = try end(of: .attachments, for: member.key), end > now {
      return verdict(true, "override", until: end)
    }
    let better: Tier? = try scope.tiers.first(above: member.tier) { $0.attachments }
    return verdict(false, "tier", upgrade: better)
  }

  func extra(_ usage: Usage, for member: MemberKey) throws -> Int {
    try db.count(
      """
      SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = \(member) AND kind = \(usage.plural) AND expires_at > \(now)
      """)
  }

  /// When the last of this kind expires, which may have passed.
  func end(of kind: Override.Kind, for member: MemberKey) throws -> Instant? {
    try db.value(
      "SELECT max(expires_at) FROM pacer_overrides WHERE member = \(member) AND kind = \(kind)")
  }

  private func get(_ key: OverrideKey?, of member: MemberKey) throws -> Override {
    guard let grant = try all(of: member).first(where: { $0.key == key }) else {
      throw Refusal(.missing, "override_not_found", "the member has no such override in force")
    }
    return grant
  }

  private func check(_ amount: Int?, of kind: Override.Kind) throws {
    guard kind.takesAmount == (amount != nil) else {
      throw kind.takesAmount
        ? Failure.input("the amount is missing", remedy: "Say how many extra \(kind.rawValue).")
        : Failure.input("an unlock takes no amount", remedy: "Leave it out.")
    }
    _ = try locating("amount") { try amount?.within(Self.amounts) }
  }

  private func expiry(_ time: Instant?, _ span: Span?) throws -> Instant {
    guard time == nil || span == nil, let length = span ?? time.map({ $0 - now }) else {
      throw Failure.input(
        "an override needs one expiry", remedy: "Say either until when or for how long.")
    }
    guard length > .zero, length <= Self.longest else {
      throw Failure.input(
        "the expiry is out of range", remedy: "Choose one after \(now), and within ten years.")
    }
    return now + length
  }
}

extension Scope {
  package var overrides: Overrides { Overrides(scope: self) }
}
