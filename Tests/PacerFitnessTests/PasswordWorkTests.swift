import PacerSystem
import Testing

@testable import PacerFitness

struct PasswordWorkTests {
  @Test func everyRefusalTakesTheWorkOfTheCostliestHash() throws {
    let (world, _) = try World.withAccount()
    let hashes = try [4, 6, 9].map {
      try PasswordHash(parsing: "$2b$0\($0)$" + String(repeating: ".", count: 53))
    }
    for hash in hashes { try world.join("cost\(hash.cost!)") { $0.passwordHash = hash } }
    let costliest = try world.write { try $0.accounts.costliestHashes().bcrypt }
    for hash in hashes + [nil] {
      let padding = world.app.settings.accounts.passwords.padding(after: hash, costliest: costliest)
      #expect(padding.reduce(hash.map { 1 << $0.cost! } ?? 0) { $0 + 1 << $1 } == 1 << 9)
    }
  }
}
