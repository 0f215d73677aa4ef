import PacerDelivery
import PacerStore
import PacerTime

extension Members {
  /// Saves addresses that the member proved or staff assigned. Replacing one ends the member's
  /// sessions other than `session`, and voids their links and codes.
  package func readdress(
    _ member: Member, email: EmailAddress?, phone: PhoneNumber?,
    sparing session: SessionKey? = nil
  ) throws {
    guard email != member.email || phone != member.phone else { return }
    try makeRoom(email: email, phone: phone, for: member.key)
    let replaced: [String] = [
      email == member.email ? nil : member.email?.description,
      phone == member.phone ? nil : member.phone?.description,
    ].compactMap { $0 }
    let unproved: String? = try isVerified(member.key) ? nil : member.firstAddress
    for address in replaced where address != unproved {
      try db.run("INSERT OR IGNORE INTO pacer_former_addresses VALUES (\(member.key), \(address))")
    }
    try db.run(
      "UPDATE pacer_members SET email = \(email), phone = \(phone) WHERE key = \(member.key)")
    if !replaced.isEmpty {
      try scope.runHooks(on: ContactReplaced(member: member.key, session: session))
    }
  }

  /// Takes away an address that was never the member's own, and so leaves no record of it.
  package func dropFirstAddress(of member: Member) throws {
    let other: PhoneNumber? = member.email == nil ? nil : member.phone
    try db.run("UPDATE pacer_members SET email = NULL, phone = \(other) WHERE key = \(member.key)")
  }

  /// For a restore: gives the member the addresses that they have had since the backup.
  package func carryAddresses(email: String?, phone: String?, to member: MemberKey) throws {
    let isProved: Bool = try isProved(member)
    for (column, address) in [("email" as SQL, email), ("phone", phone)] {
      try db.run(
        """
        INSERT OR IGNORE INTO pacer_former_addresses SELECT key, \(column) FROM pacer_members
        WHERE key = \(member) AND \(column) != \(address) AND \(isProved)
        """)
      // Whoever had it at the time of the backup has given it up since.
      try db.run("UPDATE pacer_members SET \(column) = NULL WHERE \(column) = \(address)")
      try db.run("UPDATE pacer_members SET \(column) = \(address) WHERE key = \(member)")
    }
  }

  /// Whether the member's first address counts as theirs: it is verified, or they are staff.
  package func isProved(_ member: MemberKey) throws -> Bool {
    try isVerified(member)
      || !db.exists("SELECT 1 FROM pacer_members WHERE key = \(member) AND role = 'member'")
  }

  /// Reads a number that may lack its country code. That is `country`, or else the one of the zone
  /// that the member is to have.
  package func phone(_ text: String, of fields: MemberFields, in country: Country?) throws
    -> PhoneNumber
  {
    let held: Zone? = try db.value(
      """
      SELECT zone FROM pacer_members WHERE id = \(fields.id) OR email = \(fields.email)
      ORDER BY id = \(fields.id) DESC
      """)
    let home: Country? = try country ?? Country(of: fields.zone ?? held ?? settings.members.zone)
    return try MemberFields.phone(text, in: home)
  }

  /// Takes an address from whoever has it, and keeps it on record for their purge.
  package func release(_ address: String, of holder: Member) throws {
    try readdress(
      holder, email: holder.email?.description == address ? nil : holder.email,
      phone: holder.phone?.description == address ? nil : holder.phone)
  }

  func makeRoom(email: EmailAddress?, phone: PhoneNumber?, for member: MemberKey?) throws {
    for case let address? in [email?.description, phone?.description] {
      try scope.runHooks(on: AddressWanted(address: address, newcomer: member))
      // A deleted member keeps an address only until someone else wants it.
      if let key = try owner(of: address), key != member, try standing(of: key).status == .deleted {
        try release(address, of: get(key))
      }
    }
    try refuseTaken("email", email, by: member)
    try refuseTaken("phone", phone, by: member)
  }

  func refuseTaken(_ column: SQL, _ value: (some Storable)?, by owner: MemberKey?) throws {
    guard let value,
      try db.exists(
        "SELECT 1 FROM pacer_members WHERE \(column) = \(value) AND key IS NOT \(owner)")
    else { return }
    throw Refusal(.conflict, "\(column.text)_taken", "another member has this \(column.text)")
  }
}
