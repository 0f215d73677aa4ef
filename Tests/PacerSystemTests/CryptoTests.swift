import PacerSystem
import Testing

@Suite struct CryptoTests {
  let folder: ScratchFolder

  init() throws { folder = try ScratchFolder() }

  @Test func digestsMatchPublishedVectors() {
    #expect(Digest.sha256("abc".bytes).hex.hasPrefix("ba7816bf8f01cfea414140de5dae2223"))
    let mac = Digest.hmacSHA256("what do ya want for nothing?".bytes, key: "Jefe".bytes)
    #expect(mac.hex == "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843")
    #expect(Digest.hmacSHA256([], key: []).hex.hasPrefix("b613679a0814d9ec772f95d778c35fc5"))
    #expect(!Digest.areEqual([1, 2], [1]))
  }

  @Test func tokensAreLongAndDistinct() {
    #expect(Random.bytes(13).count == 13)
    #expect([UInt8](base64: Random.token())?.count == 32)
    #expect(Random.token() != Random.token())
  }

  @Test func secretsAreNeverPrinted() {
    let secret = Secret("hunter2")
    var output = "\(secret) \([secret]) \(String(reflecting: secret))"
    dump(secret, to: &output)
    #expect(!output.contains("hunter2"))
  }

  @Test(arguments: ["", "reset link"])
  func sealedDataOpensOnlyUnaltered(text: String) throws {
    let key = SealingKey.random()
    let sealed = try key.seal(text.bytes)
    #expect(try key.open(sealed) == text.bytes)
    #expect(try key.seal(text.bytes) != sealed)
    #expect(throws: Failure.self) { try SealingKey.random().open(sealed) }
    for index in sealed.indices {
      var altered = sealed
      altered[index] ^= 1
      #expect(throws: Failure.self) { try key.open(altered) }
      #expect(throws: Failure.self) { try key.open(Array(sealed.prefix(index))) }
    }
  }

  @Test func aRotatedKeyStillOpensAndVerifies() throws {
    let path = folder.path + "/key"
    let old = try SealingKey.loadOrCreate(at: path)
    #expect(Files.status(of: path)?.permissions == 0o640)
    let lines = try Random.bytes(32).base64 + "\n" + Files.readText(path)
    let new = try SealingKey.load(from: folder.file(lines.bytes))
    #expect(try new.open(old.seal([7])) == [7])
    #expect(new.verifies(old.sign([7]), of: [7]))
    #expect(!new.verifies(old.sign([7]), of: [8]))
    #expect(!old.verifies(new.sign([7]), of: [7]))
    #expect(complaint { try SealingKey.load(from: folder.file("\nabc".bytes)) }.contains("file:2"))
  }

  @Test func racingCreatorsAgreeOnOneKey() async throws {
    let signatures = try await withThrowingTaskGroup(of: [UInt8].self) { group in
      for _ in 0..<8 {
        group.addTask { try SealingKey.loadOrCreate(at: folder.path + "/key").sign([]) }
      }
      return try await group.reduce(into: Set<[UInt8]>()) { $0.insert($1) }
    }
    #expect(signatures.count == 1)
  }

  @Test(arguments: [String(repeating: "كلمة", count: 30), "before\0after"])
  func passwordsAreNeverTruncated(stem: String) throws {
    let hash = try PasswordHash(parsing: PasswordHash(hashing: Secret(stem + "a"), cost: 4).text)
    #expect(try hash.matches(Secret(stem + "a")))
    #expect(try !hash.matches(Secret(stem + "b")))
    #expect(!hash.needsUpgrade(cost: 4) && hash.needsUpgrade(cost: 5))
  }

  @Test(arguments: ["2a", "2b", "2y"])
  func importedHashesWork(variant: String) throws {
    let hash = try PasswordHash(
      parsing: "$\(variant)$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW")
    #expect(try hash.matches(Secret("U*U")))
    #expect(try !hash.matches(Secret("U*U\0more")))
    #expect(hash.needsUpgrade(cost: 4))
  }

  @Test func badHashesAreRefusedUnquoted() {
    #expect(
      complaint { try PasswordHash(parsing: "hunter2") }.hasPrefix("the value is not a bcrypt"))
    let slow = "$2b$31$" + String(repeating: "C", count: 53)
    #expect(
      complaint { try PasswordHash(parsing: slow) }.hasPrefix("bcrypt cost: 31 is out of range"))
  }
}
