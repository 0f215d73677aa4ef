import PacerEngine
import PacerStore
import PacerSystem
import PacerTime
import Testing

@testable import PacerDelivery

struct DispatcherTests {
  let secrets = ["link": Secret("https://example.com/r/s3cret")]

  @Test func secretsAreSealedThenErasedAndNeverQuoted() throws {
    let bench = try Bench([.retry("451 disliked https://example.com/r/s3cret")])
    try bench.queue(Message(.link, to: nil, secrets: secrets))
    let next = try bench.settle()
    let stored = try bench.column(
      "SELECT data || result FROM pacer_outbox WHERE NOT instr(secrets, CAST('s3cret' AS BLOB))")
    try #require(stored.count == 1)
    #expect(stored[0].hasSuffix("451 disliked [redacted]") && !stored[0].contains("s3cret"))
    try bench.settle(at: next)
    #expect(bench.provider.seen.last?.wording.body == "Open https://example.com/r/s3cret")
    #expect(try bench.column("SELECT secrets FROM pacer_outbox") == [""])
  }

  @Test func aMessageIsDroppedWhenItExpires() throws {
    let bench = try Bench([.down("refused")])
    let expiry = bench.start + .seconds(5)
    try bench.queue(Message(.link, to: nil, secrets: secrets, expiresAt: expiry))
    #expect(try bench.settle() == expiry)
    #expect(try bench.settle(at: expiry) == nil)
    #expect(try bench.column("SELECT state FROM pacer_outbox WHERE secrets IS NULL") == ["dropped"])
  }

  @Test func aSecurityMessageOvertakesEvenThoseAlreadyClaimed() throws {
    let bench = try Bench(isGated: true)
    try bench.queue(times: 100)
    try bench.dispatcher.runBatch()
    bench.provider.arrivals.take()
    try bench.queue(Message(.alert, to: nil))
    try bench.dispatcher.runBatch()
    #expect(bench.dispatcher.inFlight <= 9)
    bench.provider.gate?.close()
    try bench.settle()
    #expect(bench.provider.seen.prefix(3).map(\.message.kind) == ["notice", "alert", "notice"])
    #expect(try bench.column("SELECT sum(items) FROM pacer_runs") == ["101"])
  }

  @Test func theCheckHoldsDropsOrFailsOneMessageWhileTheRestGoOn() throws {
    let bench = try Bench()
    let morning = bench.start + .hours(8)
    let cases: [JSON] = [["hold": morning], ["drop": "upgraded"], ["fail": "no member"], [:], [:]]
    for values in cases { try bench.queue(Message(.notice, to: nil, values: values)) }
    try bench.run("UPDATE pacer_outbox SET data = '{broken' WHERE key = 4")
    #expect(try bench.settle() == morning)
    #expect(try bench.states() == ["waiting", "dropped", "dead", "dead", "sent", "sent"])
    try bench.settle(at: morning)
    #expect(try bench.states().first == "sent")
  }

  @Test func onlyADeadOwnersLeaseIsReclaimed() throws {
    let bench = try Bench()
    try bench.queue(times: 2)
    let living = try #require(ProcessIdentity(running: 1))
    try bench.run(
      """
      UPDATE pacer_outbox
      SET state = 'sending', attempt = 1, owner = iif(key = 1, 'other-boot:7:7', \(living))
      """)
    try bench.settle()
    #expect(try bench.states() == ["sent", "sending"])
    #expect(try bench.outcomes() == ["interrupted", "sent"])
  }

  @Test func aResultForALostLeaseIsIgnored() throws {
    let bench = try Bench()
    try bench.queue()
    try bench.dispatcher.runBatch()
    try bench.run("UPDATE pacer_outbox SET attempt = 2")
    try bench.settle()
    #expect(try bench.states() == ["sending"])
  }

  @Test func aResultSurvivesAFailedCommit() throws {
    let bench = try Bench()
    try bench.queue()
    try bench.dispatcher.runBatch()
    waitUntilReadable([bench.scheduler.context.wakeup.descriptor], milliseconds: 30_000)
    try bench.run(
      "CREATE TRIGGER full BEFORE INSERT ON pacer_runs BEGIN SELECT raise(ABORT, 'full'); END")
    #expect(throws: StoreError.self) { try bench.dispatcher.runBatch() }
    try bench.run("DROP TRIGGER full")
    try bench.settle()
    #expect(try bench.states() == ["sent"] && bench.provider.seen.count == 1)
  }

  @Test func shuttingDownFinishesTheSendInHandAndReturnsTheRest() throws {
    let bench = try Bench(isGated: true)
    try bench.queue(times: 3)
    try bench.dispatcher.runBatch()
    bench.provider.arrivals.take()
    bench.scheduler.shutDown()
    bench.provider.gate?.close()
    try bench.settle()
    #expect(
      try bench.column("SELECT state || attempt FROM pacer_outbox") == [
        "sent1", "waiting0", "waiting0",
      ])
  }

  @Test func aRunForOneMemberLeavesTheOthersAndDuplicatesAreNotQueued() throws {
    let bench = try Bench(subject: SubjectKey(rawValue: 2))
    for member: Int64 in [1, 2] {
      try bench.queue(Message(.notice, to: SubjectKey(rawValue: member), dedupKey: "may"), times: 2)
    }
    #expect(try bench.settle() == nil)
    #expect(try bench.states() == ["waiting", "sent"])
  }

  @Test func anIdleOrPausedOutboxWritesNothing() throws {
    let bench = try Bench()
    let observer = try bench.store.location.open()
    var mark = try observer.foreignCommitMark()
    #expect(try !bench.scheduler.step().didWork && observer.foreignCommitMark() == mark)
    try bench.queue()
    _ = try bench.store.write { try $0.jobStates.setPaused(true, job: "outbox", by: "user:a") }
    mark = try observer.foreignCommitMark()
    #expect(try bench.settle() == nil && observer.foreignCommitMark() == mark)
  }

  @Test func withoutAProviderARepeatOverwritesItsFile() throws {
    let bench = try Bench(nil)
    #expect(bench.delivery.summary(of: .email).hasPrefix("written to \(bench.folder)/mail as .eml"))
    #expect(try bench.settle() == nil && !Files.exists(bench.delivery.folder))
    try bench.queue()
    try bench.settle()
    try bench.run("UPDATE pacer_outbox SET state = 'waiting'")
    try bench.settle()
    #expect(try bench.outcomes() == ["sent", "sent"])
    #expect(
      try Files.names(in: bench.delivery.folder)
        == bench.column("SELECT id || '.eml' FROM pacer_outbox"))
  }

  @Test func aSandboxChoosesOnlyALoopbackServer() throws {
    for (host, transport) in [("mail.example", "folder"), ("127.0.0.1", "smtp")] {
      let bench = try Bench(config: "[Email]\nURL=smtp://\(host):587\nFrom=a@example.com")
      #expect(bench.delivery.transport(for: Route(.email)).name == transport)
    }
  }
}
