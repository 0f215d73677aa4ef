import PacerDelivery
import PacerFitness
import PacerSystem
import PacerTime

enum ConsentEndpoints {
  private static let birthDate: Parameter = .text("birth_date", "Such as 2012-05-31")
  private static let aboutMinors: [Parameter] = [
    .text("region", "Two letters, such as SA, which decide until what age a guardian must consent"),
    .text("guardian_email", "Gets a link to consent with, if that is needed"),
  ]
  /// For the routes that add a member.
  static let age: [Parameter] = [birthDate] + aboutMinors

  static let all: [Endpoint] = [
    Endpoint(
      "getConsents", .get, "/v1/members/{id}/consents", "What a member has agreed to",
      access: .member
    ) {
      try $0.readMember { try $0.consents.report(on: $1.key) }
    },
    Endpoint(
      "recordConsent", .post, "/v1/members/{id}/consents", "Record a member's consent",
      access: .member,
      body: [
        .text("document", "Such as terms or privacy").required,
        .text("version", "The version that they saw").required,
      ]
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.consents.record(
          exchange.required("document"), version: exchange.required("version"), of: member)
        return try scope.consents.report(on: member.key)
      }
    },
    Endpoint(
      "stateAge", .put, "/v1/members/{id}/age",
      "Give a birth date; a minor then waits for a guardian",
      access: .member, act: .control, body: [birthDate.required] + aboutMinors
    ) { exchange in
      try exchange.writeMember { scope, member in
        if let age = try exchange.statedAge() {
          try scope.guardians.state(age, of: member, mayCorrect: exchange.caller?.key != nil)
        }
        return try scope.consents.report(on: member.key)
      }
    },
    Endpoint(
      "recordGuardianConsent", .post, "/v1/members/{id}/guardian-consent",
      "Record a guardian's consent", access: .service,
      body: [.text("version", "Of the terms; the configured one by default")]
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.guardians.consent(
          for: member, version: exchange.value("version"), by: exchange.actor)
        return try scope.consents.report(on: member.key)
      }
    },
  ]
}

extension Exchange {
  func statedAge() throws -> StatedAge? {
    let (region, guardian): (Region?, EmailAddress?) = (
      try value("region"), try value("guardian_email")
    )
    guard json("birth_date") != .null || region != nil || guardian != nil else { return nil }
    return StatedAge(birthDate: try required("birth_date"), region: region, guardian: guardian)
  }
}
