import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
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
    (accounts + bookings + training + Shop.scenes).sorted { $0.time < $1.time }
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
      let email = try EmailAddress(parsing: "omar@example.com")
      try stage.runtime.write { try $0.accounts.requestReset(for: email) }
    },
    Scene("2027-01-26T09:00Z", "Nour joins, looks around and deletes her account") { stage in
      try stage.add(["id": "nour", "name": "Nour", "email": "nour@example.com"])
      try stage.act(as: "nour") { try $0.privacy.requestDeletion($1, by: Actor(member: $1)) }
    },
    Scene("2027-01-25T10:00Z", "Layla upgrades to Premium") {
      try $0.act(as: "layla") { scope, member in
        let fields = try MemberFields(json: ["tier": "premium"], among: .fitness)
        return try scope.members.update(member, with: fields, notifying: false)
      }
    },
  ]

  private static let bookings: [Scene] = [
    Scene("2027-02-02T08:00Z", "Omar asks for a call on Thursday, and Selin never answers") {
      stage in
      try stage.act(as: "selin") { scope, coach in
        _ = try scope.slots.setAvailability(
          of: coach, hours: WeeklyHours(parsing: "thu 18:00-19:00"), slotMinutes: nil,
          capacity: nil, by: "demo")
        return try scope.slots.free(of: scope.settled(coach), after: nil, limit: 1).map {
          try scope.bookings.book($0.id, for: scope.members.key(of: "omar"))
        }
      }
    }
  ]

  private static let training: [Scene] =
    [
      Scene("2027-01-04T09:30Z", "Layla makes a nutrition plan, which Freemium keeps for 7 days") {
        try $0.act(as: "layla") { try $0.nutrition.generate(for: $1) }
      },
      Scene("2027-01-12T16:00Z", "Omar sends his coach 16 of his 20 messages, then goes quiet") {
        try $0.message("selin", from: "omar", times: 16)
      },
      Scene("2027-02-01T10:00Z", "Omar asks for a workout reminder on Tuesdays at 18:00") {
        try $0.act(as: "omar") {
          try $0.reminders.set(
            ReminderSchedule(parsing: "18:00 tue"), for: .workout, of: $0.settled($1))
        }
      },
      Scene("2027-02-03T17:00Z", "Emre answers the second intake: four days a week, and a bad knee")
      {
        try $0.act(as: "emre") { scope, member in
          let answers: JSON = ["experience": "intermediate", "days": 4, "injuries": "knee"]
          return try scope.members.update(
            member, with: MemberFields(json: answers, among: .fitness))
        }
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
