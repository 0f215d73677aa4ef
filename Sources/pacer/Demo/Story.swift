import PacerDelivery
import PacerFitness
import PacerSystem

/// What the demo's made-up members do. Everything else in its timeline is the jobs' own work.
enum Story {
  struct Scene: Sendable {
    let time: String
    /// Nil for routine that would crowd the timeline.
    let narration: String?
    let act: @Sendable (Stage) throws -> Void

    init(_ time: String, _ narration: String?, act: @escaping @Sendable (Stage) throws -> Void) {
      self.time = time
      self.narration = narration
      self.act = act
    }
  }

  static let start: String = "2027-01-04T09:00Z"
  static let end: String = "2027-02-08T09:00Z"
  static var scenes: [Scene] {
    (accounts + bookings + training + habits + plans + privacy).sorted { $0.time < $1.time }
  }

  private static let cast: [JSON] = [
    [
      "id": "selin", "name": "Selin", "email": "selin@example.com", "role": "coach",
      "timezone": "Europe/Istanbul", "locale": "tr",
    ],
    [
      "id": "layla", "name": "Layla", "email": "layla@example.com", "timezone": "Asia/Riyadh",
      "locale": "ar", "coach": "selin", "gender": "female", "goal": "weight loss",
      "location": "home",
    ],
    [
      "id": "omar", "name": "Omar", "email": "omar@example.com", "timezone": "Africa/Cairo",
      "coach": "selin", "quota_anchor": "local", "anchor_day": 31,
    ],
    [
      "id": "emre", "name": "Emre", "email": "emre@example.com", "timezone": "Europe/Istanbul",
      "locale": "tr", "tier": "premium", "coach": "selin", "quota_anchor": "local",
      "anchor_day": 15, "gender": "male", "goal": "build muscle", "location": "gym",
    ],
  ]

  private static let accounts: [Scene] = [
    Scene(start, "Layla (Riyadh), Omar (Cairo) and Emre (Istanbul) join coach Selin") { stage in
      for fields in cast { try stage.add(fields) }
    },
    Scene("2027-01-06T18:20Z", "Omar gets his password wrong five times") {
      try $0.mistypePassword(of: "omar@example.com", times: 5)
    },
    Scene("2027-01-06T18:40Z", "Omar asks for a reset link, and never opens it") { stage in
      let email: EmailAddress = try EmailAddress(parsing: "omar@example.com")
      try stage.session.write { try $0.accounts.requestReset(for: email) }
    },
    Scene("2027-01-25T10:00Z", "Layla upgrades to Premium") {
      try $0.act(as: "layla") {
        try $0.subscriptions.move($0.settled($1), to: .premium, at: $0.db.now)
      }
    },
  ]

  private static let training: [Scene] =
    [
      Scene("2027-01-04T09:30Z", "Layla makes a nutrition plan, which Freemium keeps for 7 days") {
        try $0.act(as: "layla") { try $0.nutrition.generate(for: $1) }
      },
      Scene("2027-01-12T16:00Z", "Omar sends his coach 16 of his 20 messages, then goes quiet") {
        try $0.message("selin", from: "omar", times: 16)
      },
      Scene("2027-01-21T15:25Z", "Emre finishes a video call") {
        try $0.act(as: "emre") {
          try $0.ratings.completeCall("call-1", of: $1, with: $0.members.key(of: "selin")) as Any
        }
      },
    ]
    + [4, 6, 8, 11, 13, 15, 18, 20, 22, 25, 27, 29].map { day in
      Scene("2027-01-\(day.padded(to: 2))T17:00Z", nil) { try $0.workOut("emre") }
    }
}
