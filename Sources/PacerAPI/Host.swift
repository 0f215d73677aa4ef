import PacerDelivery
import PacerEngine
import PacerFitness
import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

/// The daemon in which the API runs.
package protocol Host: Sendable {
  associatedtype StatusReport: Record
  associatedtype DryRunReport: Record

  var backend: Backend { get }
  /// Why the scheduler is doing no work, if so.
  var stall: String? { get }
  /// What `pacer status --json` gives, with each problem in parts as `findings`.
  func status(of store: Store) throws -> StatusReport
  /// What running the job now would do, as `pacer run JOB --dry-run --json` gives it.
  func dryRun(of job: JobName, by actor: Actor, on store: Store) throws -> DryRunReport
  /// Moves a sandbox's clock from where it stands to `destination`, and returns the new time once
  /// all that is due by then is done.
  func moveClock(jumping: Bool, to destination: @escaping @Sendable (Instant) throws -> Instant)
    throws -> Instant
  /// Keeps a copy of a sandbox, once all that is due is done. Returns its time.
  func takeSnapshot() throws -> Instant
  /// Ends the work in flight, and goes back to that copy. Returns its time.
  func resetToSnapshot() throws -> Instant
}

/// The product as it is configured now. A class, so that a request need not copy it.
package final class Backend: Sendable {
  let fitness: Fitness
  let delivery: Delivery
  let catalog: JobCatalog
  let settings: APISettings
  let location: StoreLocation
  package let isSandbox: Bool
  let filesSetAside: Int
  let isKeySound: Bool

  package init(
    fitness: Fitness, delivery: Delivery, catalog: JobCatalog, settings: APISettings,
    location: StoreLocation, isSandbox: Bool, filesSetAside: Int, isKeySound: Bool
  ) {
    self.fitness = fitness
    self.delivery = delivery
    self.catalog = catalog
    self.settings = settings
    self.location = location
    self.isSandbox = isSandbox
    self.filesSetAside = filesSetAside
    self.isKeySound = isKeySound
  }

  /// In English if a translation asks for a value that `values` lacks. Nil if there is no such
  /// phrase.
  func phrase(_ key: String, in language: Language, _ values: JSON = [:]) -> String? {
    do {
      return try fitness.languages.pack(of: language).phrase(key, values)
    } catch {
      location.log.warn("a phrase cannot be filled in", ["phrase": key, "error": "\(error)"])
      return language == .en ? nil : phrase(key, in: .en, values)
    }
  }
}
