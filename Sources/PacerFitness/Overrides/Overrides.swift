import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

package struct Overrides: Operations {
  package let scope: Scope

  package static let amounts: ClosedRange<Int> = 1...1_000_000
  private static let longest: Span = .days(3650)
  private static let mostAtOnce: Int = 100

  /// Takes either the time at which it ends or how long it lasts.
  package func grant(
    _ typed: Override.Kind, amount: Int?, to member: MemberKey, until time: Instant?,
    for span: Span?, reason: String?, by actor: Actor
  ) throws -> Override {
    let kind: Override.Kind = try locating("kind") { try self.kind(named: typed) }
    try check(amount, of: kind)
    let end: Instant = try expiry(time, span)
    _ = try scope.settled(member)
    guard try all(of: member).count < Self.mostAtOnce else {
      throw Refusal(
        .conflict, "too_many_overrides", "a member has at most \(Self.mostAtOnce) overrides")
    }
    let formerEnd: Instant? = try self.end(of: kind, for: member)
    let key: OverrideKey = try db.insert(
      """
      INSERT INTO pacer_overrides (member, kind, amount, granted_at, expires_at)
      VALUES (\(member), \(kind), \(amount), \(now), \(end))
      """)
    try scope.runHooks(
      on: OverridesChanged(member: member, kind: kind, formerEnd: formerEnd, grantedUntil: end))
    let grant: Override = try get(key, of: member)
    try scope.record("override.granted", about: member, grant.json)
    try db.audit.record(
      "override.grant", on: kind.rawValue, by: actor, about: member,
      after: grant.json.merging(["reason": reason]))
    return grant
  }

  /// Makes it expire now.
  package func revoke(_ key: OverrideKey, of member: MemberKey, by actor: Actor) throws {
    _ = try scope.settled(member)
    let grant: Override = try get(key, of: member)
    let formerEnd: Instant? = try end(of: grant.kind, for: member)
    try db.run("UPDATE pacer_overrides SET expires_at = \(now) WHERE key = \(key)")
    try scope.runHooks(
      on: OverridesChanged(
        member: member, kind: grant.kind, formerEnd: formerEnd, grantedUntil: nil))
    try db.audit.record(
      "override.revoke", on: grant.kind.rawValue, by: actor, about: member, before: grant.json)
    _ = try scope.settled(member)
  }

  /// Those in force, the first to expire first.
  package func all(of member: MemberKey) throws -> [Override] {
    try db.records(
      """
      SELECT key AS id, * FROM pacer_overrides WHERE member = \(member) AND expires_at > \(now)
      ORDER BY expires_at, key
      """)
  }

  /// Whether the member may send attachments now, and why.
  package func attachments(for member: SettledMember) throws -> AttachmentAccess {
    guard try scope.flags.isOn(.attachments) else { return .init(allowed: false, reason: .flag) }
    if try scope.tiers.perks(of: member.tier).attachments {
      return .init(allowed: true, reason: .tier)
    }
    if let end = try end(of: .attachments, for: member.key), end > now {
      return .init(allowed: true, reason: .override, expiresAt: end)
    }
    let better: Tier? = try scope.tiers.first(above: member.tier) { $0.attachments }
    return .init(allowed: false, reason: .tier, upgradeTo: better)
  }

  func extra(of meter: Meter, for member: MemberKey) throws -> Int {
    try db.count(
      """
      SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = \(member) AND kind = \(Override.Kind(meter)) AND expires_at > \(now)
      """)
  }

  /// When the last of this kind expires, which may have passed.
  func end(of kind: Override.Kind, for member: MemberKey) throws -> Instant? {
    try db.value(
      "SELECT max(expires_at) FROM pacer_overrides WHERE member = \(member) AND kind = \(kind)")
  }

  private func get(_ key: OverrideKey, of member: MemberKey) throws -> Override {
    guard let grant = try all(of: member).first(where: { $0.id == key }) else {
      throw Refusal(.missing, "override_not_found", "the member has no such override in force")
    }
    return grant
  }

  private func kind(named typed: Override.Kind) throws -> Override.Kind {
    let meters: [Meter] = try Meter.builtIn + scope.meters.all().map(\.meter)
    let kinds: [Override.Kind] = meters.map(Override.Kind.init) + Override.Kind.unlocks
    guard let kind = kinds.first(where: { typed.isSpelled(like: $0.rawValue) }) else {
      throw Failure.unknown(Override.Kind.noun, typed.rawValue, among: kinds.map(\.rawValue))
    }
    return kind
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
