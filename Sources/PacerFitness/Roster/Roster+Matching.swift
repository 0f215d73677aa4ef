import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

extension Roster {
  private struct Holder {
    let key: MemberKey
    let column: String
    let address: String
    /// An unproved sign-up, or a deleted member.
    let givesWay: Bool
  }

  /// The member whom `fields` describe, or nil for a new one: by id if there is one, else by email
  /// or phone. Throws if the fields could be neither.
  func match(_ fields: MemberFields) throws -> MemberKey? {
    let byID: MemberKey? = try db.value("SELECT key FROM pacer_members WHERE id = \(fields.id)")
    var holders: [Holder] = []
    if let email = fields.email { holders += try holder(of: email.description, in: "email") }
    if let phone = fields.phone { holders += try holder(of: phone.description, in: "phone") }
    let firm: [Holder] = holders.filter { !$0.givesWay }
    let match: MemberKey? = fields.id == nil ? (firm + holders).first?.key : byID
    if let other = firm.first(where: { $0.key != match }) {
      throw try taken(other.address, by: other.key).at(other.column)
    }
    guard match != nil || fields.email != nil || fields.phone != nil else {
      throw Failure.input(
        "a new member needs an email or a phone",
        remedy: fields.id.map { "Add one, or check the id \($0.rawValue.quoted)." }
          ?? "Add one, or remove the row.")
    }
    return match
  }

  /// Throws if another member has the email or phone, and does not give way.
  func requireFree(_ address: String, as field: MemberField, for member: MemberKey?) throws {
    for other in try holder(of: address, in: SQL(trusted: field.name))
    where !other.givesWay && other.key != member {
      throw try taken(address, by: other.key)
    }
  }

  private func holder(of address: String, in column: SQL) throws -> [Holder] {
    try db.all(
      """
      SELECT key, status = 'deleted'
        OR coalesce(email, phone) = \(column) AND \(Accounts.isUnproved) AS gives_way
      FROM pacer_members m WHERE \(column) = \(address)
      """
    ) {
      Holder(
        key: try $0["key"], column: column.text, address: address, givesWay: try $0["gives_way"]
      )
    }
  }

  private func taken(_ contact: String, by owner: MemberKey) throws -> Failure {
    .input(
      "\(contact.quoted) belongs to the member \(try scope.members.get(owner).id.rawValue.quoted)",
      remedy: "Correct it, or change that member first.")
  }
}
