import PacerEngine
import PacerFitness
import PacerHTTP
import PacerMembers
import PacerStore
import PacerSystem

enum PrivacyEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "exportMember", .get, "/v1/members/{id}/export", "All of a member's data", access: .member,
      act: .export,
      workload: .slow, writing: MemberExport.self, respond: export),
    Endpoint(
      "deleteMember", .delete, "/v1/members/{id}",
      "End a member's access now, and purge their data later",
      access: .member, act: .delete, status: 202
    ) { exchange in
      try exchange.writeMember { scope, member in
        try exchange.caller?.requireRecentSignIn(in: scope)
        try scope.privacy.requestDeletion(member.key, by: exchange.actor)
        return try scope.privacy.status(of: member.key)
      }
    },
    Endpoint(
      "findDeletion", .get, "/v1/deletions",
      "How far a member's deletion has come, even after the purge",
      access: .service, query: [.text("member", "Their id").required]
    ) { exchange in
      try exchange.read { try $0.privacy.status(id: exchange.required("member")) }
    },
    Endpoint(
      "getDeletion", .get, "/v1/deletions/{reference}",
      "The same, for the member, who can no longer sign in",
      access: .anyone
    ) { exchange in
      try exchange.read { try $0.privacy.status(reference: exchange.required("reference")) }
    },
    Endpoint(
      "undoDeletion", .delete, "/v1/deletions/{reference}",
      "Undo a deletion whose purge has yet to begin",
      access: .service
    ) { exchange in
      try exchange.write { scope in
        let member: MemberKey = try scope.privacy.member(reference: exchange.required("reference"))
        try exchange.authority.require(.delete, on: member, in: scope)
        try scope.privacy.undoDeletion(of: member, by: exchange.actor)
        return try scope.privacy.status(of: member)
      }
    },

  ]

  private static func export(_ exchange: Exchange) throws -> Response {
    // Beside the store, so that personal data stays on its volume.
    var spool = try Spool(in: Files.folder(of: exchange.store.location.walPath))
    try exchange.fitness.export(exchange.member, by: exchange.actor, from: exchange.store) {
      try spool.append($0.bytes)
    }
    var response = Response(200, type: "application/json")
    response.spool = spool
    return response
  }

}
