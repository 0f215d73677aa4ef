import PacerDelivery
import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Roster {
  private struct Holder {
    let key: MemberKey
    let column: String
    let address: String
    let isUnproved: Bool
  }

  /// The member whom `fields` describe, or nil for a new one: by id if there is one, else by email
  /// or phone. Throws if the fields could be neither.
  func match(_ fields: MemberFields) throws -> MemberKey? {
    let byID: MemberKey? = try db.value("SELECT key FROM pacer_members WHERE id = \(fields.id)")
    var holders: [Holder] = []
    if let email = fields.email { holders += try holder(of: email.description, in: "email") }
    if let phone = fields.phone { holders += try holder(of: phone.description, in: "phone") }
    // A sign-up that never proved the address gives way to anyone else.
    let firm: [Holder] = holders.filter { !$0.isUnproved }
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

  private func holder(of address: String, in column: SQL) throws -> [Holder] {
    try db.all(
      """
      SELECT key, coalesce(email, phone) = \(column) AND \(Accounts.isUnproved) AS is_unproved
      FROM pacer_members m WHERE \(column) = \(address)
      """
    ) {
      Holder(
        key: try $0["key"], column: column.text, address: address, isUnproved: try $0["is_unproved"]
      )
    }
  }

  private func taken(_ contact: String, by owner: MemberKey) throws -> Failure {
    .input(
      "\(contact.quoted) belongs to the member \(try scope.members.get(owner).id.rawValue.quoted)",
      remedy: "Correct it, or change that member first.")
  }
}
