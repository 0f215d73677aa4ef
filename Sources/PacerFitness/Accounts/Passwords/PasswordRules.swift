import PacerMembers
import PacerSystem

/// What a new password must be, and how passwords are hashed. Hashing takes long by design, so none
/// of this belongs inside a transaction.
package struct PasswordRules: Sendable {
  /// What a new one must have.
  package struct Needs: Record {
    let shortest: Int
    let longest: Int
    package let mixedCase: Bool
    package let digit: Bool
  }

  package let needs: Needs
  private let cost: Int

  init(_ section: SettingsSection) throws {
    needs = Needs(
      shortest: try section.value("ShortestPassword", default: 8, in: 8...64),
      longest: try section.value("LongestPassword", default: 256, in: 64...4096),
      mixedCase: try section.value("PasswordNeedsMixedCase", default: false),
      digit: try section.value("PasswordNeedsDigit", default: false))
    cost = try section.value("PasswordCost", default: 12, in: PasswordHash.costs)
  }

  /// Hashes a new password, or refuses one that breaks the rules.
  package func hash(_ password: Secret) throws -> PasswordHash {
    if let lack = lack(in: password.revealed.composed) {
      throw Refusal(
        .invalid, "password_unacceptable", "a password needs \(lack)", details: needs.json)
    }
    return try PasswordHash(hashing: password, cost: cost)
  }

  func hash(_ password: Secret, confirmedBy confirmation: Secret) throws -> PasswordHash {
    guard password.revealed.composed.bytes == confirmation.revealed.composed.bytes else {
      throw Refusal(.invalid, "passwords_differ", "the two passwords are not the same")
    }
    return try hash(password)
  }

  /// One that meets the rules, without characters that are easily mistaken for each other.
  func random() -> Secret {
    let alphabet: String = "abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789"
    while true {
      let text = String(
        (0..<max(needs.shortest, 14)).compactMap { _ in alphabet.randomElement() })
      if lack(in: text) == nil { return Secret(text) }
    }
  }

  /// Returns the form of the password that the hash was made from, if either is: composed, or as it
  /// was typed. A refusal takes as long with any hash, or none, as with the `costliest` ones.
  func match(_ password: Secret, against hash: PasswordHash?, costliest: CostliestHashes) throws
    -> Secret?
  {
    let composed = Secret(password.revealed.composed)
    let forms: [Secret] =
      composed.revealed.bytes == password.revealed.bytes ? [composed] : [composed, password]
    if let form = try forms.first(where: { try hash?.matches($0) == true }) { return form }
    for form in forms {
      for cost in padding(after: hash, costliest: costliest.bcrypt) {
        _ = try PasswordHash(hashing: form, cost: cost)
      }
      for key in costliest.derived { try key.outlast(hash?.derivedKey, with: form) }
    }
    return nil
  }

  /// The costs of the dummy hashes that make a refusal take as long as one hash at the highest
  /// cost. Each cost doubles the work, so the costs from the hash's own upwards add up to the
  /// difference.
  func padding(after hash: PasswordHash?, costliest: Int) -> Range<Int> {
    let most: Int = max(cost, costliest)
    return hash?.cost.map { min($0, most)..<most } ?? most..<most + 1
  }

  /// A new hash for a password that matched, if the old hash is imported, too cheap, or made from
  /// uncomposed Unicode. An imported hash checks only the start of a long password, so that one is
  /// not rehashed: the rest may have been mistyped.
  func upgrade(of hash: PasswordHash?, for password: Secret) throws -> PasswordHash? {
    guard let hash, hash.coversAll(of: password) else { return nil }
    let isOutdated: Bool =
      hash.needsUpgrade(cost: cost) || password.revealed.composed.bytes != password.revealed.bytes
    guard isOutdated else { return nil }
    return try PasswordHash(hashing: password, cost: cost)
  }

  private func lack(in password: String) -> String? {
    let length: Int = password.unicodeScalars.count
    if length < needs.shortest { return "at least \(needs.shortest) characters" }
    if length > needs.longest { return "at most \(needs.longest) characters" }
    let isMixed: Bool =
      password.contains(where: \.isUppercase) && password.contains(where: \.isLowercase)
    if needs.mixedCase && !isMixed { return "both capital and small letters" }
    return needs.digit && !password.contains(where: \.isNumber) ? "a digit" : nil
  }
}

/// The costliest stored hash of each scheme. A refused sign-in does the work of them all, so that
/// its time does not tell whose address it was.
struct CostliestHashes {
  var bcrypt: Int = 0
  var derived: [DerivedKey] = []
}
