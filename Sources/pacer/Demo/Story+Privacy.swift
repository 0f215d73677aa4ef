import PacerEngine
import PacerFitness

extension Story {
  static let privacy: [Scene] = [
    Scene("2027-01-26T09:00Z", "Nour joins, looks around and deletes her account") { stage in
      try stage.add(["id": "nour", "name": "Nour", "email": "nour@example.com"])
      try stage.act(as: "nour") { try $0.privacy.requestDeletion($1, by: Actor(member: $1)) }
    }
  ]
}
