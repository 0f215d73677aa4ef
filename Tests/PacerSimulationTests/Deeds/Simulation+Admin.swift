import PacerEngine
import PacerTime

/// What an admin does to the job files and to the service.
extension Simulation {
  /// A mistake comes by itself, since it keeps a reload from taking up anything else. Any other
  /// edit also puts right what was wrong.
  func editJobFiles() throws {
    var folder: JobsFolder = checker.chores.folder
    let file: WritableKeyPath<JobsFolder, JobsFolder.State> = dice.chance(30) ? \.post : \.tally
    let state: JobsFolder.State = dice.pick(weighted: [
      (14, .sound), (2, .disabled), (file == \.tally ? 2 : 0, .removed), (3, .broken),
    ])
    if state != .broken {
      (folder.post, folder.tally, folder.rules.state) = (.sound, .sound, .sound)
    }
    if state == .sound { folder.schedule = dice.pick(JobsFolder.Schedule.all) }
    folder[keyPath: file] = state
    try install(folder)
  }

  /// Then each daemon is stopped, or else reloaded, which a bad file prevents.
  func install(_ folder: JobsFolder) throws {
    guard !checker.isClockWild else { return }
    let state: JobsFolder.State = folder.post == .sound ? folder.tally : folder.post
    trace.note(
      "edit \(state)", "post \(folder.post), tally \(folder.tally) \(folder.schedule.cron)")
    checker.chores.edit(to: folder, highWater: highWater)
    checker.carts.edit(to: folder.rules, highWater: highWater)
    catalog = try product.catalog(with: folder)
    for daemon in daemons where !daemon.isRetired {
      if dice.chance(40) {
        stop(daemon)
      } else if folder.isSound {
        trace.note("reload", "process \(daemon.process.process.pid)")
        daemon.scheduler.retire()
        daemon.isRetired = true
        try startScheduler(in: daemon.process, on: daemon.scheduler.context.store)
      }
    }
  }

  /// As SIGTERM does. The process ends once it has recorded what was in flight.
  func stop(_ daemon: Daemon) {
    trace.note(Fault.shutdown.rawValue, "process \(daemon.process.process.pid)")
    for other in daemons where other.process === daemon.process {
      other.scheduler.shutDown()
      other.isRetired = true
    }
  }
}
