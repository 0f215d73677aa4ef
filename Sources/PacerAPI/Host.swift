import PacerDelivery
import PacerEngine
import PacerFitness
import PacerStore

/// The daemon in which the API runs.
package protocol Host: Sendable {
  var backend: Backend { get }
}

/// The product as it is configured now.
package struct Backend: Sendable {
  let fitness: Fitness
  let delivery: Delivery
  let catalog: JobCatalog
  let settings: APISettings
  let location: StoreLocation
  let isSandbox: Bool

  package init(
    fitness: Fitness, delivery: Delivery, catalog: JobCatalog, settings: APISettings,
    location: StoreLocation, isSandbox: Bool
  ) {
    self.fitness = fitness
    self.delivery = delivery
    self.catalog = catalog
    self.settings = settings
    self.location = location
    self.isSandbox = isSandbox
  }
}
