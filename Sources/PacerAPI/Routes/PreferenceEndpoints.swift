import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

enum PreferenceEndpoints {
  static let all: [Endpoint] = [
    Endpoint(
      "getPreferences", .get, "/v1/members/{id}/preferences", "How and when messages are wanted",
      access: .member
    ) {
      try $0.readMember { try $0.preferences.report(on: $1) }
    },
    Endpoint(
      "updatePreferences", .patch, "/v1/members/{id}/preferences",
      "Set quiet hours, or a channel for a kind of message",
      access: .member,
      body: [.text("quiet_hours", "Two local times such as 22:00-08:00, or off")], traits: .openBody
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.preferences.update(member.key, with: exchange.fields())
        return try scope.preferences.report(on: member)
      }
    },
    Endpoint(
      "listPushTokens", .get, "/v1/members/{id}/push-tokens", "Where push messages go",
      access: .member
    ) {
      try $0.readMember(tokens)
    },
    Endpoint(
      "addPushToken", .post, "/v1/members/{id}/push-tokens", "Register a device for push",
      access: .member,
      body: [.text("token", "As Expo or FCM gave it").required]
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.pushTokens.add(exchange.required("token"), for: member.key)
        return try tokens(scope, member)
      }
    },
    Endpoint(
      "removePushToken", .delete, "/v1/members/{id}/push-tokens/{token}", "Forget a push token",
      access: .member
    ) { exchange in
      try exchange.writeMember { scope, member in
        try scope.pushTokens.remove(exchange.named("token"), of: member.key)
        return try tokens(scope, member)
      }
    },
  ]

  private static func tokens(_ scope: Scope, _ member: Member) throws -> Listing<PushToken> {
    Listing(items: try scope.pushTokens.all(of: member.key))
  }
}
