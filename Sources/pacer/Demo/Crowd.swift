import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// The served demo's 150 further members, all made up. They join over the story's last weeks.
enum Crowd {
  static let admin: Actor = "admin:dana"

  private static let homes: [(zone: String, locale: String, names: [String])] = [
    ("Asia/Riyadh", "ar", ["Reem", "Faisal", "Hind", "Majid", "Salma"]),
    ("Europe/Istanbul", "tr", ["Elif", "Kerem", "Defne", "Baran", "Ece"]),
    ("Africa/Cairo", "en", ["Mona", "Tarek", "Yara", "Karim", "Dina"]),
    ("Europe/London", "en", ["Freya", "Owen", "Priya", "Callum", "Maeve"]),
    ("America/New_York", "en", ["Tessa", "Marcus", "Lucia", "Andre", "June"]),
    ("Asia/Dubai", "en", ["Noor", "Zayed", "Anika", "Rohan", "Lina"]),
  ]
  private static let surnames: [String] = ["Haddad", "Aydin", "Mansour", "Clarke", "Rivera"]
  private static let size: Int = 150
  private static let joiningDays: Int = 15

  static var scenes: [Story.Scene] { staff + joining + training + incidents }

  private static let staff: [Story.Scene] = [
    Story.Scene("2027-01-20T08:00Z", nil) {
      try $0.add(["id": "dana", "name": "Dana Weiss", "email": "dana@example.com", "role": "admin"])
    }
  ]

  private static var joining: [Story.Scene] {
    (0..<joiningDays).map { day in
      Story.Scene("\(date(day: 21 + day + day / 4))T11:00Z", nil) { stage in
        try stage.runtime.write { scope in
          for number in 0..<size where (number * number / 7 + number) % joiningDays == day {
            try join(number, in: scope)
          }
        }
      }
    }
  }

  /// Those who have joined by then work out, and some write to their coach.
  private static var training: [Story.Scene] {
    [27, 30, 33, 36, 38].map { day in
      Story.Scene("\(date(day: day))T16:00Z", nil) { stage in
        try stage.runtime.write { scope in
          for number in stride(from: 0, to: size, by: 4) {
            guard let key = try scope.members.find(id(number))?.key else { continue }
            _ = try scope.habits.logWorkout(by: key, at: scope.db.now, id: "day-\(day)")
            _ = try scope.quotas.use(.message, by: key)
          }
        }
      }
    }
  }

  private static let incidents: [Story.Scene] = [
    Story.Scene("2027-02-04T10:15Z", nil) { stage in
      try stage.runtime.write { try $0.tiers.edit("premium", with: ["messages": 250], by: admin) }
    },
    Story.Scene("2027-02-05T14:05Z", nil) {
      try $0.act(as: "omar") {
        try $0.overrides.grant(
          "messages", amount: 10, to: $1, until: nil, for: .days(14), reason: "Injury questions",
          by: admin)
      }
    },
    Story.Scene("2027-02-08T06:30Z", nil) { stage in
      let email: String = "sami@\(FlakyMailServer.fullDomain)"
      try stage.add(["id": "sami", "name": "Sami Rahal", "email": email, "timezone": "Asia/Dubai"])
      try stage.mistypePassword(of: email, times: 5)
    },
  ]

  private static func join(_ number: Int, in scope: Scope) throws {
    let home: (zone: String, locale: String, names: [String]) = homes[number % homes.count]
    let tier: Tier = number % 11 == 0 ? "smart_premium" : number % 7 < 2 ? "premium" : .freemium
    let fields: JSON = [
      "id": id(number), "name": name(number), "email": "\(id(number))@example.com",
      "timezone": home.zone, "locale": home.locale, "tier": tier, "coach": "selin",
      "quota_anchor": number % 5 == 0 ? "utc" : "local", "anchor_day": 1 + number * 11 % 28,
      "gender": number / homes.count % 5 % 2 == 0 ? "female" : "male",
      "goal": number % 7 < 4 ? "weight loss" : "build muscle",
      "location": number % 5 < 2 ? "home" : "gym",
    ]
    let key: MemberKey = try scope.members.create(MemberFields(json: fields, among: .fitness)).key
    if number % 5 < 3 { try scope.nutrition.generate(for: key) }
    guard number % 13 == 0 else { return }
    _ = try scope.reminders.set(
      ReminderSchedule(parsing: "18:00 tue"), for: .workout, of: scope.settled(key))
  }

  private static func name(_ number: Int) -> String {
    let (home, turn): (Int, Int) = (number % homes.count, number / homes.count)
    return "\(homes[home].names[turn % 5]) \(surnames[(home + turn + turn / 5) % surnames.count])"
  }

  private static func id(_ number: Int) -> MemberID {
    MemberID(rawValue: name(number).lowercased().replacing(" ", with: "-"))
  }

  /// Counted from the first of January.
  private static func date(day: Int) -> String {
    day <= 31 ? "2027-01-\(day.padded(to: 2))" : "2027-02-\((day - 31).padded(to: 2))"
  }
}
