import PacerEngine
import PacerFitness
import PacerMembers
import PacerTime

extension Person {
  struct Prompt {
    let coach: Int64
    /// What is asked about only once.
    let occasion: String
    var isAnswered: Bool = false
    var hasCoach: Bool = true
  }

  struct Ratings {
    var lastChats: [Int64: Instant] = [:]
    /// A prompt's number is its place here.
    var prompts: [Prompt] = []
  }

  mutating func chat(with coach: Int64, at time: Instant) {
    guard time > ratings.lastChats[coach] ?? .earliest else { return }
    ratings.lastChats[coach] = time
    due[.silence(coach: coach)] = time + .minutes(30)
  }

  mutating func noteSilence(with coach: Int64, at time: Instant) {
    prompt(after: "chat", "\(coach) on \(Almanac.day(of: time, in: zone))", coach: coach, at: time)
  }

  mutating func completeCall(_ id: String, with coach: Int64, at time: Instant) {
    prompt(after: "call", id, coach: coach, at: time)
  }

  mutating func withdrawPrompt(aboutCall id: String, at time: Instant) {
    guard let number = ratings.prompts.firstIndex(where: { $0.occasion == "call " + id }),
      due.removeValue(forKey: .prompt(number)) != nil
    else { return }
    emit("rating.withdrawn", at: time)
  }

  mutating func rate(_ number: Int, stars: Int, at now: Instant) throws {
    if ratings.prompts[number].isAnswered { throw Refused("already_rated") }
    guard ratings.prompts[number].hasCoach, due.removeValue(forKey: .prompt(number)) != nil else {
      throw Refused("prompt_lapsed")
    }
    ratings.prompts[number].isAnswered = true
    emit("rating.submitted", stars, at: now)
    showLife(at: now)
  }

  private mutating func prompt(after source: String, _ id: String, coach: Int64, at time: Instant) {
    let occasion: String = source + " " + id
    guard !ratings.prompts.contains(where: { $0.occasion == occasion }) else {
      return
    }
    let number: Int = ratings.prompts.count
    let deadline: Deadline = .prompt(number)
    ratings.prompts.append(Prompt(coach: coach, occasion: occasion))
    due[deadline] = time + .days(7)
    emit("rating.prompted", source, at: time)
    tell(
      Notice(kind: "rating-prompt", expiresAt: due[deadline]) {
        $0.due[deadline] != nil && $0.ratings.prompts[number].hasCoach
      })
  }
}
