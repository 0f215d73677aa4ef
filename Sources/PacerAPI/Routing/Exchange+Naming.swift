import PacerEngine
import PacerFitness
import PacerStore
import PacerSystem
import PacerTime

extension Parameter {
  static let member: Parameter = .text("member", "Only this member, by id")
}

extension Exchange {
  /// A variable of the path. One that cannot be read names nothing, like any other unknown id.
  func named<Value: Parsable>(_ name: String) throws -> Value {
    do {
      return try required(name)
    } catch let failure as Failure {
      throw failure.because(.missing)
    }
  }

  /// The member whose id is in this field, if it is given.
  func memberKey(in name: String) throws -> MemberKey? {
    let id: MemberID? = try value(name)
    return try id.map { id in try read { try $0.members.key(of: id) } }
  }
}
