import PacerFitness
import PacerSystem

extension Story {
  static let plans: [Scene] = [
    Scene("2027-02-03T17:00Z", "Emre answers the second intake: four days a week, and a bad knee") {
      try $0.act(as: "emre") { scope, member in
        let answers: JSON = ["experience": "intermediate", "days": 4, "injuries": "knee"]
        return try scope.members.update(member, with: MemberFields(json: answers))
      }
    }
  ]
}
