import Testing

@testable import PacerFitness
@testable import PacerSystem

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

  @Test func theCostliestHashOfEachSchemeIsFound() throws {
    let world = try World()
    // The salts put digits where a bcrypt hash has its cost.
    let key = String(repeating: "a", count: 43) + "="
    for work in [900, 20_000, 3000] {
      let hash = try PasswordHash(parsing: "pbkdf2_sha256$\(work)$16abcdefghi$\(key)")
      try world.join("work\(work)") { $0.passwordHash = hash }
    }
    let costliest = try world.write { try $0.accounts.costliestHashes() }
    #expect(costliest.bcrypt == 0)
    #expect(costliest.derived.map(\.work) == [20_000])
  }
}
