import PacerMembers
import PacerStore
import PacerSystem
import Testing

@testable import PacerEngine
@testable import PacerFitness

/// A store of today's format meets a release with one more, which adds a row for each member.
struct BackfillTests {
  let world: World
  let next: FeatureSet

  init() throws {
    world = try World()
    let format = FeatureSet.fitness.migrations.latest + 1
    let backfill = FeatureBackfill("stamps", format: format) { member, scope in
      guard member.name != "Bad" else { throw Failure.work("no stamp for this one") }
      try scope.db.run("INSERT INTO pacer_stamps VALUES (\(member.key))")
    }
    let files = ["migrations/\(format)/stamps.sql": "CREATE TABLE pacer_stamps (member)"]
    next = FeatureSet(
      FeatureSet.fitness.all.dropFirst() + [Feature("Stamps", backfills: [backfill])],
      files: PacerFitness.EmbeddedFiles.byFolder.merging(["Stamps": files]) { $1 },
      shared: PacerFitness.EmbeddedFiles.all)
  }

  /// As a new process of the later release does.
  private func start() throws -> (Scheduler, Store) {
    let store = try StoreLocation(
      path: world.store.location.path, migrations: next.migrations, clock: world.clock
    ).open(ifOlder: .upgrade)
    let app = Fitness(
      next, settings: world.app.settings, key: world.app.key, texts: world.app.texts)
    let context = SchedulerContext(store: store, wakeup: try Wakeup())
    return (Scheduler(try app.backfills(on: store), in: context), store)
  }

  private func stamps(in store: Store) throws -> [Int] {
    try store.read { try $0.all("SELECT member FROM pacer_stamps ORDER BY 1") }
  }

  @Test func itGoesInBatchesAndAnotherProcessCarriesOn() throws {
    let count = BatchSize.maximum + 1
    try world.write { scope in
      for index in 1...count {
        try scope.members.create(
          MemberFields(json: ["email": "m\(index)@example.com"], among: next))
      }
    }
    let (first, store) = try start()
    #expect(try stamps(in: store).isEmpty)
    #expect(try first.step().didWork)
    #expect((1..<count).contains(try stamps(in: store).count))
    #expect(try store.read(next.migrations.unfinishedBackfills) == ["stamps"])
    try start().0.settleAll()
    #expect(try store.read(next.migrations.unfinishedBackfills).isEmpty)
    #expect(try stamps(in: store) == Array(1...count))
  }

  @Test func aRowThatFailsIsShownAndTriedAgainAtTheNextStart() throws {
    for name in ["Ada", "Bad", "Cem"] { try world.join(name) { $0.name = name } }
    let (scheduler, store) = try start()
    try scheduler.settleAll()
    #expect(try stamps(in: store) == [1, 3])
    let stuck = try store.read(BackfillRunner.stuckWork)
    #expect(stuck.map { $0.detail.hasSuffix("row 2: no stamp for this one") } == [true])

    try store.write { try $0.run("UPDATE pacer_members SET name = 'Bahar' WHERE key = 2") }
    try start().0.settleAll()
    #expect(try stamps(in: store) == [1, 2, 3])
    #expect(try store.read(BackfillRunner.stuckWork).isEmpty)
  }
}
