import PacerSystem

/// What a member has told us about themselves. Nil is a question they have not answered.
package struct Intake: Sendable, Equatable {
  package var gender: Gender?
  package var goal: Goal?
  package var location: Location?
  /// In years.
  package var age: Int?
  /// In kilograms.
  package var weight: Double?
  /// In centimetres.
  package var height: Double?
  package var experience: Experience?
  /// Workouts a week.
  package var days: Int?
  /// Empty for a member who said they have none.
  package var injuries: Set<Injury>?
  package var activity: ActivityLevel?

  package static let dayCounts: ClosedRange<Int> = 2...6

  package init() {}

  package var isEmpty: Bool { self == Intake() }

  var missingForStarterPlan: [Question] {
    Self.missing([.gender: gender == nil, .goal: goal == nil, .location: location == nil])
  }

  var missingForCustomisedPlan: [Question] {
    missingForStarterPlan + Self.missing([.experience: experience == nil, .days: days == nil])
  }

  func completes(_ stage: Stage) -> Bool {
    (stage == .first ? missingForStarterPlan : missingForCustomisedPlan).isEmpty
  }

  private static func missing(_ isMissing: KeyValuePairs<Question, Bool>) -> [Question] {
    isMissing.filter(\.value).map(\.key)
  }

  /// Takes an answer as a person types it. A blank one changes nothing.
  package mutating func answer(_ question: Question, with text: String) throws {
    guard let text = text.trimmed.nonEmpty else { return }
    switch question {
    case .gender: gender = try Gender(parsing: text)
    case .goal: goal = try Goal(parsing: text)
    case .location: location = try Location(parsing: text)
    case .age: age = try Measure.age.wholeNumber(in: text)
    case .weight: weight = try Measure.weight.number(in: text)
    case .height: height = try Measure.height.number(in: text)
    case .experience: experience = try Experience(parsing: text)
    case .days: days = try Measure.days.wholeNumber(in: text)
    case .injuries: injuries = try Injury.list(parsing: text)
    case .activity: activity = try ActivityLevel(parsing: text)
    }
  }

  /// These answers, with those that `newer` gives in their place.
  package func merging(_ newer: Intake) -> Intake {
    var merged: Intake = newer
    merged.gender = newer.gender ?? gender
    merged.goal = newer.goal ?? goal
    merged.location = newer.location ?? location
    merged.age = newer.age ?? age
    merged.weight = newer.weight ?? weight
    merged.height = newer.height ?? height
    merged.experience = newer.experience ?? experience
    merged.days = newer.days ?? days
    merged.injuries = newer.injuries ?? injuries
    merged.activity = newer.activity ?? activity
    return merged
  }
}

extension Intake {
  enum Stage: String, Choice {
    case first, second

    static let noun: String = "intake"
  }

  package enum Question: String, Choice {
    case gender, goal, location, age, weight, height, experience, days, injuries, activity

    package static let noun: String = "question"

    /// Other names for its column. Compare them folded.
    package var headerAliases: [String] {
      switch self {
      case .gender: ["sex", "cinsiyet", "الجنس"]
      case .goal: ["fitness goal", "main goal", "objective", "hedef", "الهدف"]
      case .location: ["workout location", "training location", "home or gym"]
      case .age: ["age years", "yaş", "العمر"]
      case .weight: ["weight kg", "body weight", "kilo", "الوزن"]
      case .height: ["height cm", "boy", "الطول"]
      case .experience: ["experience level", "fitness level"]
      case .days: ["days per week", "days a week", "workout days", "training days"]
      case .injuries: ["injury", "sakatlık", "الإصابات"]
      case .activity: ["activity level"]
      }
    }
  }
}
